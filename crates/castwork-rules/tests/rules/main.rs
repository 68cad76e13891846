//! The loader and the driver, as a game uses them.

mod bindings;
mod casts;
#[path = "../../../castwork/examples/duel/bindings.rs"]
mod duel;
mod events;
mod loading;
mod moves;
mod ops;
mod outside;
mod random;
mod teams;
mod turns;

use castwork::rules::{
    Action, Battle, BattleState, Battler, Event, Happening, Hit, Log, Outcome, Rules, Side,
    StockBindings, Teams, Veto,
};

const HARBOUR: &str = include_str!("../../examples/harbour/rules.ron");
const HARBOUR_TEAMS: &str = include_str!("../../examples/harbour/teams.ron");

/// A rules file with these effects.
fn file(effects: &str) -> String {
    format!(
        r#"(stats: ["atk", "def", "speed"], types: ["sun", "moon", "star"], resources: ["mp"],
            type_chart: [(atk: "sun", def: "moon", mult: [3, 1]), (atk: "sun", def: "star", mult: [1, 3]),
                (atk: "moon", def: "star", mult: [0, 1])],
            effects: [{effects}])"#
    )
}

/// A battle on the stock bindings, in which a move's damage is its power.
struct Table {
    rules: Rules,
    teams: Teams,
    state: BattleState,
    log: Log,
}

impl Table {
    /// `Ann` against `Bob`, with these further fields. Ann is the faster unless hers say otherwise.
    fn new(effects: &str, ann: &str, bob: &str) -> Self {
        let speed = if ann.contains("stats") { "" } else { r#"stats: {"speed": 200},"# };
        let teams = format!(
            r#"(player: [(name: "Ann", {speed} {ann})], opponent: [(name: "Bob", {bob})])"#
        );
        Self::with_teams(&file(effects), &teams)
    }

    fn with_teams(rules: &str, teams: &str) -> Self {
        let rules = Rules::load(rules).unwrap();
        let teams = Teams::load(&rules, teams).unwrap();
        Self { state: teams.battle(1), rules, teams, log: Log::tracing() }
    }

    fn battle(&mut self) -> Battle<'_> {
        let battle = Battle::new(&self.rules, &StockBindings, &mut self.state).unwrap();
        battle.with_log(&mut self.log).with_formula(&|hit: &Hit| hit.power as u16)
    }

    fn turn(&mut self, player: Action, opponent: Action) -> Option<Outcome> {
        self.battle().turn([player, opponent]).unwrap()
    }

    /// Ann uses her first move while Bob waits. Returns the HP of both.
    fn attack(&mut self) -> [u16; 2] {
        self.turn(Action::Move(0), Action::Wait);
        self.hp()
    }

    fn wait(&mut self) -> [u16; 2] {
        self.turn(Action::Wait, Action::Wait);
        self.hp()
    }

    /// Fires an event at Ann, from Bob.
    fn fire(&mut self, event: Event, relay: i64) -> Result<i64, Veto> {
        self.battle().fire(event, Side::Player, Side::Opponent, relay)
    }

    fn active(&mut self, side: Side) -> &mut Battler {
        self.state.battler_mut(self.state.active(side))
    }

    fn hp(&mut self) -> [u16; 2] {
        Side::BOTH.map(|side| self.active(side).hp)
    }

    /// What was logged since the last call, without the critical hits that come at random.
    fn story(&mut self) -> Vec<String> {
        let told =
            self.log.entries.drain(..).filter(|it| !matches!(it.what, Happening::Critical { .. }));
        told.map(|entry| entry.narrate(&self.rules, |who| self.teams.name(who))).collect()
    }

    fn count(&self, matches: impl Fn(Happening) -> bool) -> usize {
        self.log.entries.iter().filter(|entry| matches(entry.what)).count()
    }
}

/// Asserts that a count is within four standard deviations of what its probability gives.
#[track_caller]
fn assert_likely(count: usize, trials: usize, probability: f64) {
    let mean = trials as f64 * probability;
    let deviation = (mean * (1.0 - probability)).sqrt();
    assert!((count as f64 - mean).abs() <= 4.0 * deviation, "{count} is far from {mean}");
}
