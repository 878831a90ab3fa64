//! Searches that find no value, against those that do.

use std::collections::HashMap;

use super::*;

fn random_board(random: &mut Rng) -> Board {
    let mut rows = |letters: &str, width: usize, height: usize| {
        let mut row = || {
            (0..width)
                .map(|_| char::from(random.choice(letters.bytes()).unwrap()))
                .collect::<String>()
        };
        (0..height).map(|_| row()).collect::<Vec<_>>().join("/")
    };
    let texts =
        [rows("......#", 4, 4), rows("XOXO.", 4, 3), rows("...#XO#", 3, 3), rows("TF..", 9, 1)];
    match random.usize(..4) {
        0 => board::<Domineering>(&texts[0]),
        1 => board::<Clobber>(&texts[1]),
        2 => board::<Amazons>(&texts[2]),
        _ => open::<Toads>(":9", Some(&texts[3])),
    }
}

#[test]
fn the_outcome_of_a_sum_is_that_of_its_value() {
    let (mut random, mut outcomes) = (Rng::with_seed(5), Vec::new());
    let (valuer, store) = evaluator(1, 1 << 30);
    for _ in 0..120 {
        let boards: Vec<_> =
            (0..random.usize(1..=3)).map(|_| (random_board(&mut random), random.bool())).collect();
        let mut values = vec![random.choice([Value::ZERO, Value::STAR, Value::UP]).unwrap()];
        let summed: Vec<_> = boards
            .iter()
            .map(|((rules, key), negated)| Summed { rules: &**rules, key, negated: *negated })
            .collect();
        let searched =
            Evaluator::new(Arc::clone(&store), store.context()).outcome(&summed, &values);
        for board in &summed {
            let value = valuer.value(board.rules, board.key).unwrap();
            values.push(if board.negated { store.negative(value).unwrap() } else { value });
        }
        outcomes.push(store.outcome(store.total(&values).unwrap()));
        assert_eq!(searched.as_ref(), Ok(&outcomes[outcomes.len() - 1]));
    }
    assert!(
        [Outcome::Left, Outcome::Right, Outcome::First]
            .iter()
            .all(|outcome| outcomes.contains(outcome))
    );
}

fn plain_nimber(rules: &dyn DynRules, key: &[u64], known: &mut HashMap<Vec<u64>, u64>) -> u64 {
    let key = with_turn(rules, key, Side::Left).unwrap();
    if !known.contains_key(&key) {
        let next =
            Side::BOTH.map(|side| rules.next_keys(&with_turn(rules, &key, side).unwrap())).concat();
        let nimber =
            crate::misere::mex(next.chunks(key.len()).map(|next| plain_nimber(rules, next, known)));
        known.insert(key.clone(), nimber);
    }
    known[&key]
}

#[test]
fn the_impartial_version_of_a_board_has_the_nimber_of_the_definition() {
    let (mut random, (evaluator, store)) = (Rng::with_seed(6), evaluator(1, 1 << 30));
    for _ in 0..100 {
        let (rules, key) = random_board(&mut random);
        let nimber = store.nimber(plain_nimber(&*rules, &key, &mut HashMap::new())).unwrap();
        assert_eq!(
            evaluator.impartial_value(&*rules, &key),
            Ok(Some(nimber)),
            "{}",
            rules.position_text(&key)
        );
    }
}
