//! Which relations depend on which, and so the order in which they can be worked out.

use std::collections::HashMap;

use zermelo_core::{BadInput, refuse};

use crate::bits::Bits;
use crate::limits;
use crate::rules::Rule;
use crate::terms::{Term, Terms};

/// The relations that have a meaning of their own in play.
#[derive(Clone, Copy)]
pub struct Keywords {
    pub init: Term,
    pub holds: Term,
    pub next: Term,
    pub legal: Term,
    pub does: Term,
    pub goal: Term,
    pub terminal: Term,
}

/// What is known of a relation.
#[derive(Clone, Copy)]
pub struct Stratum {
    /// Relations that depend on each other have the same level. Others that they need have less.
    pub level: u32,
    pub recursive: bool,
    /// Whether it is the same in every position.
    pub fixed: bool,
    /// Whether play needs it, as it doesn't `base` and `input`.
    pub needed: bool,
}

pub struct Strata {
    pub keywords: Keywords,
    relations: HashMap<Term, Stratum>,
}

impl Strata {
    pub fn of(&self, relation: Term) -> Stratum {
        self.relations[&relation]
    }

    pub fn find(rules: &[Rule], terms: &mut Terms) -> Result<Strata, BadInput> {
        let words = ["init", "true", "next", "legal", "does", "goal", "terminal"];
        let words = words.map(|word| terms.word(word));
        let [init, holds, next, legal, does, goal, terminal] = words;
        let graph = Graph::new(rules, &words)?;
        for rule in rules {
            let (head, name) = (rule.head.relation, terms.spelling(rule.head.relation));
            if let Some(fails) = rule.fails.iter().find(|fails| graph.needs(fails.relation, head)) {
                let (line, other) = (fails.line, terms.spelling(fails.relation));
                let advice = if fails.relation == head {
                    "give the case that is negated a relation of its own".into()
                } else {
                    format!("define {other:?} without {name:?}")
                };
                refuse!(
                    at line, "{name:?} depends on its own negation, through (not {other}), so the rules are not stratified; {advice}"
                );
            }
            let (barred, advice): (&[Term], _) = match head {
                _ if head == init => (&words[1..], "the start must be the same in every game"),
                _ if [legal, goal, terminal].contains(&head) => {
                    (&[does], "record the move with \"next\", and test that with \"true\"")
                }
                _ => continue,
            };
            for condition in rule.conditions() {
                if let Some(&word) =
                    barred.iter().find(|&&word| graph.needs(condition.relation, word))
                {
                    let (line, word) = (condition.line, terms.spelling(word));
                    refuse!(at line, "{name:?} may not depend on {word:?}; {advice}");
                }
            }
        }

        let stratum = |(&relation, &number): (&Term, &usize)| {
            let below = &graph.needs[number];
            let first =
                below.ones().find(|&other| graph.needs[other].has(number)).unwrap_or(number);
            let stratum = Stratum {
                level: (below.ones().count() * graph.needs.len() + first) as u32,
                recursive: graph.direct[number].ones().any(|other| graph.needs[other].has(number)),
                fixed: !words[1..].iter().any(|&word| graph.needs(relation, word)),
                needed: words.iter().any(|&word| graph.needs(word, relation)),
            };
            (relation, stratum)
        };
        Ok(Strata {
            keywords: Keywords { init, holds, next, legal, does, goal, terminal },
            relations: graph.numbers.iter().map(stratum).collect(),
        })
    }
}

struct Graph {
    numbers: HashMap<Term, usize>,
    /// The relations in the conditions of each.
    direct: Vec<Bits>,
    /// Each relation itself, and all that it depends on.
    needs: Vec<Bits>,
}

impl Graph {
    fn new(rules: &[Rule], keywords: &[Term]) -> Result<Graph, BadInput> {
        let mut numbers: HashMap<Term, usize> = keywords.iter().copied().zip(0..).collect();
        for sentence in rules.iter().flat_map(Rule::sentences) {
            let count = numbers.len();
            numbers.entry(sentence.relation).or_insert(count);
            limits::RELATIONS.check(numbers.len()).map_err(|cause| cause.located(sentence.line))?;
        }
        let mut direct = vec![Bits::none(numbers.len()); numbers.len()];
        for rule in rules {
            let head = &mut direct[numbers[&rule.head.relation]];
            rule.conditions().for_each(|condition| head.set(numbers[&condition.relation]));
        }
        // Warshall's closure.
        let mut needs = direct.clone();
        for middle in 0..needs.len() {
            needs[middle].set(middle);
            let further = needs[middle].clone();
            for row in needs.iter_mut().filter(|row| row.has(middle)) {
                row.0.iter_mut().zip(&further.0).for_each(|(word, more)| *word |= more);
            }
        }
        Ok(Graph { numbers, direct, needs })
    }

    fn needs(&self, relation: Term, other: Term) -> bool {
        self.needs[self.numbers[&relation]].has(self.numbers[&other])
    }
}
