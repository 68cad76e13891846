use crate::Rules;
use twox_hash::XxHash3_64;

castwork_core::pod! {
    /// Stands for every name that a battle's state refers to by position.
    pub(crate) struct Fingerprint {
        /// Saves hold this, so it must never change for the same names.
        pub hash: u64,
        /// How many stats, types, resources, statuses, volatiles and effects there were.
        counts: [u32; 6],
    }
}

impl Fingerprint {
    pub fn of(rules: &Rules) -> Self {
        Self::of_first(rules, [u32::MAX; 6])
    }

    /// Whether each of these names is still at its position in `rules`, which may have more.
    #[cold]
    pub fn is_kept_by(&self, rules: &Rules) -> bool {
        Self::of_first(rules, self.counts) == *self
    }

    fn of_first(rules: &Rules, most: [u32; 6]) -> Self {
        let mut print = Self { hash: 0, counts: [0; 6] };
        let mut add = |list: usize, name: &str| {
            if print.counts[list] < most[list] {
                print.counts[list] += 1;
                print.hash =
                    XxHash3_64::oneshot_with_seed(print.hash ^ list as u64, name.as_bytes());
            }
        };
        let lists =
            [rules.stats(), rules.types(), rules.resources(), rules.statuses(), rules.volatiles()];
        for (list, names) in lists.into_iter().enumerate() {
            names.iter().for_each(|name| add(list, name));
        }
        rules.effects.iter().for_each(|effect| add(lists.len(), &effect.id));
        print
    }
}
