use crate::{HARBOUR, HARBOUR_TEAMS, Table, file};
use castwork::rules::{Battle, BattleError, Rules, StockBindings, Teams, Vocabulary, limits};

/// The messages of a file's errors, each with its nearest name.
fn errors(text: &str) -> Vec<String> {
    let problems = Rules::load(text).unwrap_err().problems;
    let told = |message, nearest: Option<_>| {
        format!("{message}{}", nearest.map_or(String::new(), |it: String| format!(" -> {it}")))
    };
    problems.into_iter().map(|problem| told(problem.message, problem.nearest)).collect()
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let errors = errors(text);
    assert!(errors.len() == 1 && errors[0].contains(expected), "{errors:?}");
}

fn with_ops(ops: &str) -> String {
    file(&format!(r#"(id: "a", kind: Ability, hooks: [(on: "Residual", do: [{ops}])])"#))
}

#[test]
fn every_name_error_has_its_place_effect_and_nearest_name() {
    let text = r#"(stats: ["atk"], types: ["水", "rock"], resources: ["mana"],
effects: [/* "rok" */ (id: "水a", kind: Move, type: "rok", cost: [(resource: "Mana", amount: 1)]),
(id: "b", kind: Item, hooks: [(on: "Residul", do: [
    RepeatHits(count: Fixed(1), target: Foe, final_hit: OnFinal(chance: [1, 1], ops: [
        VetoIf(cond: Not(Or([Not(StatIs("akt"))]))), SetWeather(weather: "fgo")]))])]),
(id: "weather.fog", kind: Weather)])"#;
    let error = Rules::load(text).unwrap_err();
    assert_eq!(
        error.to_string(),
        "2:53: in `水a`: unknown type `rok` (the nearest is `rock`)
2:78: in `水a`: unknown resource `Mana` (the nearest is `mana`)
3:37: in `b`: unknown event `Residul` (the nearest is `Residual`)
5:42: in `b`: unknown stat `akt` (the nearest is `atk`)
5:75: in `b`: unknown weather `fgo` (the nearest is `fog`)"
    );
    assert_eq!(&text[error.problems[0].span.clone()], "rok");
}

#[test]
fn a_name_with_escapes_is_placed_near_its_record() {
    let error =
        Rules::load("(effects: [\n(id: \"a\", kind: Move, type: \"\\u{1b}[2J\")])").unwrap_err();
    assert_eq!(error.to_string(), "2:7: in `a`: unknown type `\\u{1b}[2J`");
}

#[test]
fn a_misspelt_field_or_op_is_an_error() {
    check("(efects: [])", "unknown field `efects` -> effects");
    check(&file(r#"(id: "a", kind: Move, powr: 1)"#), "-> power");
    check(&file(r#"(id: "a", kind: Move, hooks: [(on: "Damage", chanse: [1, 2])])"#), "-> chance");
    check(&with_ops("ScaleRelay(num: 1, den: 2, wen: [])"), "-> when");
    check(&with_ops("VetoIf(cond: SelfHpBelow(num: 1, den: 2, dne: 3))"), "-> den");
    check(&with_ops("SetRely(1)"), "-> SetRelay");
}

#[test]
fn duplicates_are_errors() {
    check(r#"(types: ["a", "a"])"#, "the type `a` is declared twice");
    check(r#"(stats: ["a", "a"])"#, "the stat `a` is declared twice");
    check(&file(r#"(id: "a", kind: Status), (id: "a", kind: Status)"#), "the id `a` is used twice");
    let both = file(r#"(id: "a", kind: Status), (id: "status.a", kind: Status)"#);
    check(&both, "`a` already defines this status");
    let entry = r#"(atk: "a", def: "a", mult: [1, 2])"#;
    check(&format!(r#"(types: ["a"], type_chart: [{entry}, {entry}])"#), "the chart already has");
    let cost = r#"(resource: "mp", amount: 1)"#;
    check(&file(&format!(r#"(id: "a", kind: Move, cost: [{cost}, {cost}])"#)), "`mp` twice");
}

#[test]
fn impossible_numbers_are_errors() {
    for op in [
        "DamageFraction(num: 1, den: 0, target: Foe)",
        "HealFraction(num: 1, den: 0, target: Foe)",
        "DamageCurrentHpFraction(num: 1, den: 0, target: Foe)",
        "ScaleRelay(num: 1, den: 0)",
        "SetDamage(value: RngScaledLevel(num: 1, den: 0))",
        "SetHp(target: Foe, value: 1, when: [Not(SelfHpBelow(num: 1, den: 0))])",
        "RepeatHits(count: Fixed(2), target: Foe, final_hit: OnFinal(chance: [1, 0], ops: []))",
    ] {
        check(&with_ops(op), "denominator");
    }
    check(
        &file(r#"(id: "a", kind: Move, hooks: [(on: "Damage", chance: [1, 0])])"#),
        "denominator",
    );
    check(r#"(types: ["a"], type_chart: [(atk: "a", def: "a", mult: [1, 0])])"#, "denominator");
    check(r#"(types: ["a"], type_chart: [(atk: "a", def: "a", mult: [1])])"#, "two whole numbers");
    check(&with_ops("ClampRelay(lo: 2, hi: 1)"), "above `hi`");
    check(
        &with_ops(r#"InflictStatus(status: "s", target: Foe, amount: RngRange(lo: 2, hi: 1))"#),
        "above `hi`",
    );
}

#[test]
fn a_hook_that_could_never_run_is_refused() {
    let hook = |kind, fields| file(&format!(r#"(id: "a", kind: {kind}, hooks: [({fields})])"#));
    check(&hook("Item", r#"on: "ResidualOrder""#), "never fired");
    check(&hook("Move", r#"on: "Residual""#), "never reaches");
    check(&hook("Ability", r#"on: "Start""#), "use `SwitchIn`");
    check(&hook("Item", r#"on: "Custom(65536)""#), "unknown event");
    check(&hook("Weather", r#"on: "Damage", scope: Source"#), "remove this `scope`");
}

#[test]
fn a_vocabulary_fixes_the_statuses_and_their_indices() {
    let known = Vocabulary { statuses: &["sleep", "burn"], volatiles: &["ward"] };
    let text =
        with_ops(r#"VetoIf(cond: And([Not(TargetHasStatus("burn")), HasVolatile("ward")]))"#);
    let mut rules = Rules::load_with(&text, known).unwrap();
    assert_eq!(rules.statuses(), ["sleep", "burn"]);

    let error = rules.reload(&text.replace("burn", "brun").replace("ward", "wand")).unwrap_err();
    let nearest: Vec<_> = error.problems.iter().flat_map(|it| it.nearest.as_deref()).collect();
    assert_eq!(nearest, ["burn", "ward"]);
}

#[test]
fn likely_slips_are_warnings() {
    let warnings = |text: &str| -> Vec<_> {
        let rules = Rules::load(text).unwrap();
        rules.warnings().iter().map(|it| (it.message.clone(), it.nearest.clone())).collect()
    };
    assert_eq!(warnings(HARBOUR), []);
    assert_eq!(warnings(&with_ops(r#"InflictStatus(status: "recordless", target: Foe)"#)), []);
    let slip = HARBOUR.replace(r#"status: "welts""#, r#"status: "welt""#);
    assert_eq!(warnings(&slip), [("`welt` has no record".into(), Some("welts".into()))]);
    let untested = with_ops(r#"VetoIf(cond: TargetHasStatus("nap"))"#);
    assert_eq!(warnings(&untested), [("nothing inflicts `nap`".into(), None)]);
    assert!(warnings(&file(r#"(id: "volatile.x", kind: Status)"#))[0].0.contains("never runs"));
    let backwards = file(r#"(id: "a", kind: Item, hooks: [(on: "Heal", chance: [10, 3])])"#);
    assert!(warnings(&backwards)[0].0.contains("10 in 3, so it always passes"));
    assert!(warnings(&HARBOUR.replace(r#"["atk""#, r#"["might""#))[0].0.contains("roles"));
}

#[test]
fn a_file_saved_on_windows_plays_and_fails_the_same() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [plain, saved] = [str::to_string, windows].map(|save: fn(&str) -> String| {
        let mut table = Table::with_teams(&save(HARBOUR), &save(HARBOUR_TEAMS));
        table.battle().finish();
        let errors = [r#"(types: ["a", "a"])"#, "(\n  typs: [])", "(oops)"]
            .map(|text| Rules::load(&save(text)).unwrap_err().to_string());
        (table.state, table.log.entries, errors)
    });
    assert_eq!(plain, saved);
}

#[test]
fn a_file_that_reads_as_nothing_says_why() {
    check("\u{feff}\r\n", "the file is empty");
    check(&HARBOUR.replace('\n', "\r"), "lone CR");
}

#[test]
fn size_and_nesting_have_limits() {
    let nested = |open: &str, close: &str, inner: &str, depth: usize| {
        format!("{}{inner}{}", open.repeat(depth - 1), close.repeat(depth - 1))
    };
    let rider =
        "RepeatHits(count: Fixed(1), target: Foe, final_hit: OnFinal(chance: [1, 1], ops: [";
    let shapes: [&dyn Fn(usize) -> String; 2] =
        [&|depth| format!("VetoIf(cond: {})", nested("And([", "])", "LevelGE", depth)), &|depth| {
            nested(rider, "]))", "ApplyTypeChart", depth)
        }];
    for shape in shapes {
        Rules::load(&with_ops(&shape(16))).unwrap();
        check(&with_ops(&shape(17)), "nested more than 16 deep");
        check(&with_ops(&shape(20_000)), "nested more than 16 deep");
    }

    let padded = |bytes: usize| format!("(){}", " ".repeat(bytes - 2));
    Rules::load(&padded(limits::FILE_BYTES)).unwrap();
    check(&padded(limits::FILE_BYTES + 1), "larger than 4 MiB");

    let types =
        |count| format!("(types: {:?})", (0..count).map(|n| format!("t{n}")).collect::<Vec<_>>());
    Rules::load(&types(limits::TYPES)).unwrap();
    check(&types(limits::TYPES + 1), "one type too many");
    check(&with_ops(&"AddRelay(1),".repeat(1_000)), "the limit is 1000");
    check(&format!("(types: [{:?}])", "x".repeat(65)), "1 to 64 characters");
    check("(types: [\"a\tb\"])", "control character");

    let error = Rules::load(&types(limits::TYPES + 200 + 3)).unwrap_err();
    assert_eq!((error.problems.len(), error.omitted), (200, 3));
}

#[test]
fn no_cut_of_a_file_panics() {
    let text = format!("// 港\n{}", HARBOUR.trim_end());
    for (end, _) in text.char_indices() {
        let problem = &Rules::load(&text[..end]).unwrap_err().problems[0];
        assert!(text[..end].get(problem.span.clone()).is_some(), "{problem}");
    }
}

#[test]
fn a_bad_reload_keeps_the_old_rules() {
    let effects = |power| format!(r#"(id: "jab", kind: Move, power: {power})"#);
    let mut table = Table::new(&effects(10), r#"moves: ["jab"]"#, "");
    table.rules.reload(&file(&effects(20)).replace("power", "powr")).unwrap_err();
    assert_eq!(table.attack(), [100, 90]);
    table.rules.reload(&file(&effects(20))).unwrap();
    assert_eq!(table.attack(), [100, 70]);
}

#[test]
fn a_battle_refuses_rules_whose_names_have_moved() {
    let rules = Rules::load(HARBOUR).unwrap();
    let mut state = Teams::load(&rules, HARBOUR_TEAMS).unwrap().battle(0);
    for (old, new) in [
        ("effects: [", r#"effects: [(id: "new", kind: Move),"#),
        (r#""atk", "def""#, r#""def", "atk""#),
    ] {
        let moved = Rules::load(&HARBOUR.replace(old, new)).unwrap();
        assert_eq!(
            Battle::new(&moved, &StockBindings, &mut state).err(),
            Some(BattleError::OtherRules)
        );
    }
    assert!(Battle::new(&rules.clone(), &StockBindings, &mut state).is_ok());
}

#[test]
fn a_battle_carries_on_when_names_are_added_at_the_end() {
    let jab = r#"(id: "jab", kind: Move, power: 10)"#;
    let mut table = Table::new(jab, r#"moves: ["jab"]"#, "");
    assert_eq!(table.attack(), [100, 90]);
    let grown = file(&format!(r#"{jab}, (id: "rash", kind: Status)"#));
    table.rules.reload(&grown.replace(r#"["mp"]"#, r#"["mp", "sp"]"#)).unwrap();
    assert_eq!(table.attack(), [100, 80]);

    let old = Rules::load(&file(jab)).unwrap();
    let refusal = Battle::new(&old, &StockBindings, &mut table.state).err();
    assert_eq!(refusal, Some(BattleError::OtherRules));
}

#[test]
fn a_slip_of_syntax_says_what_belongs_there() {
    check(&with_ops("SetDamage(value: 40)"), "try `Const(40)`");
    check(&with_ops(r#"RemoveStatus(target: "Foe")"#), "with no quotes");
    check(&with_ops("VetoIf(cond: HasType(“sun”))"), "plain double quotes");
    check(r#"(type_chart: [(atk: "a", def: "a", mult: 1.5)])"#, "a ratio such as [3, 2]");
}

#[test]
fn an_overlong_id_is_not_copied_for_each_name_in_its_effect() {
    let ops: String =
        (0..2_000).map(|n| format!(r#"InflictStatus(status: "s{n}", target: Foe),"#)).collect();
    let text = with_ops(&ops).replace(r#"id: "a""#, &format!("id: {:?}", "a".repeat(100_000)));
    let heap = allocation_counter::measure(|| _ = Rules::load(&text).unwrap_err());
    assert!(heap.bytes_max < 4 << 20, "{heap:?}");
}

#[test]
fn suggestions_search_every_name_until_their_budget_is_spent() {
    let skies: String = (0..3_000).map(|n| format!(r#"(id: "w{n}", kind: Weather),"#)).collect();
    let slips = r#"SetWeather(weather: "ww2999"),"#.repeat(200);
    let errors = errors(&with_ops(&slips).replace("effects: [", &format!("effects: [{skies}")));
    assert_eq!(errors[0], "unknown weather `ww2999` -> w2999");
    assert_eq!(errors[199], "unknown weather `ww2999`");
}

#[test]
fn the_checksum_follows_what_a_file_says_and_not_how_it_is_laid_out() {
    let of = |text: &str| castwork::rules::Rules::load(text).unwrap().checksum();
    let with =
        |category: &str| of(&format!(r#"(effects:[(id:"a",kind:Move,category:{category})])"#));
    let spaced = "\u{feff}( // \"\r\n\teffects: [ /* a /* b */ \" */\r\n\
                  (id: \"a\", kind: Move, category: \"x\",), // end\r\n],\r\n)// last";
    assert_eq!(of(spaced), with(r#""x""#));
    // Replays store it, so it must never move.
    assert_eq!(of(spaced), 0xdace8ab7d5ad230d);

    let texts =
        [r#""x y""#, r#""xy""#, r#""x//1""#, r#""x//2""#, r#""\" 1""#, r#""\"1""#, r#""x,)""#];
    let raw = [r###"r#"x" 1"#"###, r###"r#"x"1"#"###, r#"r"\""#, r#""x)""#];
    let sums: std::collections::HashSet<_> = texts.into_iter().chain(raw).map(with).collect();
    assert_eq!(sums.len(), texts.len() + raw.len());
}
