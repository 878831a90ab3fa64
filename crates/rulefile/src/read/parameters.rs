//! The `[parameters]` of a file, and the `[:SIZE][,KEY=VALUE…]` that changes them.

use std::cell::{Cell, OnceCell};

use zermelo_core::{quoted, refuse};

use super::{Read, suggestion};

const MAX_VALUE: usize = 40;

/// The parameters that the board defines.
pub(super) const MEASURES: [&str; 3] = ["width", "height", "cells"];

/// A width, a height, and the layers if they are given.
pub type Size = (usize, usize, Option<usize>);

pub(super) struct Parameter {
    pub name: String,
    pub value: String,
    pub line: usize,
    pub used: Cell<bool>,
}

#[derive(Default)]
pub struct Parameters {
    pub(super) declared: Vec<Parameter>,
    /// The size that the command line asks for.
    pub size: Option<Size>,
    /// The values of the [`MEASURES`], once the board is known.
    pub measures: OnceCell<[usize; 3]>,
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// A value in the one spelling that a game's name uses.
pub(super) fn plain_value(value: &str) -> Result<String, String> {
    let is_plain = |letter| is_name_letter(letter) || " -".contains(letter);
    if value.is_empty() || value.len() > MAX_VALUE || !value.chars().all(is_plain) {
        return Err(format!(
            "{} can't be a parameter's value; write a whole number, true, false or a few words",
            quoted(value)
        ));
    }
    Ok(value.parse::<i64>().map_or_else(|_| value.to_lowercase(), |number| number.to_string()))
}

/// `WxH`, `WxHxD`, or one number for all.
pub fn read_size(text: &str) -> Result<Size, String> {
    let side =
        |side: &str| side.trim().parse::<u16>().ok().filter(|&side| side > 0).map(usize::from);
    let sides: Option<Vec<usize>> = text.split(['x', 'X', '×']).map(side).collect();
    let size = match sides.as_deref() {
        Some(&[side]) => Some((side, side, None)),
        Some(&[width, height]) => Some((width, height, None)),
        Some(&[width, height, layers]) => Some((width, height, Some(layers))),
        _ => None,
    };
    size.ok_or_else(|| {
        format!(
            "{} is not a size; write WxH, as in 5x4, or one number, or else KEY=VALUE",
            quoted(text)
        )
    })
}

impl Parameters {
    pub(super) fn set(&mut self, suffix: &str) -> Read<()> {
        let parts = suffix.strip_prefix([':', ',']).unwrap_or(suffix);
        let mut given = Vec::new();
        for (index, part) in parts.split(',').enumerate().filter(|_| !suffix.is_empty()) {
            let Some((name, value)) = part.split_once('=') else {
                if index > 0 {
                    refuse!("{} is not KEY=VALUE; {}", quoted(part), self.listed());
                }
                self.size =
                    Some(read_size(part).or_else(|cause| -> Read<_> { refuse!("{cause}") })?);
                continue;
            };
            let name = name.trim().to_lowercase();
            let Some(index) = self.declared.iter().position(|known| known.name == name) else {
                refuse!("there is no parameter {}; {}", quoted(&name), self.listed());
            };
            if given.contains(&index) {
                refuse!("the parameter {name} is given twice");
            }
            given.push(index);
            match plain_value(value.trim()) {
                Ok(value) => self.declared[index].value = value,
                Err(cause) => refuse!("{name}: {cause}"),
            }
        }
        Ok(())
    }

    fn listed(&self) -> String {
        match &self.settings()[..] {
            "" => "the file declares none under [parameters]".into(),
            settings => format!("the file takes {}", &settings[1..]),
        }
    }

    /// `,KEY=VALUE` for every parameter.
    pub fn settings(&self) -> String {
        self.declared.iter().map(|known| format!(",{}={}", known.name, known.value)).collect()
    }

    /// The line and name of each parameter that nothing has asked for.
    pub fn unused(&self) -> Vec<(usize, String)> {
        let unused = self.declared.iter().filter(|known| !known.used.get());
        unused.map(|known| (known.line, known.name.clone())).collect()
    }

    /// Puts a value in place of each `$name`.
    pub fn fill_in(&self, text: &str) -> Result<String, String> {
        let mut parts = text.split('$');
        let mut filled = parts.next().unwrap_or("").to_owned();
        for part in parts {
            let (name, rest) =
                part.split_at(part.find(|c| !is_name_letter(c)).unwrap_or(part.len()));
            filled += &self.value_of(name)?;
            filled += rest;
        }
        Ok(filled)
    }

    fn value_of(&self, name: &str) -> Result<String, String> {
        if let Some(known) = self.declared.iter().find(|known| known.name == name) {
            known.used.set(true);
            return Ok(known.value.clone());
        }
        let Some(index) = MEASURES.iter().position(|measure| *measure == name) else {
            let names: Vec<_> = self.declared.iter().map(|p| &*p.name).chain(MEASURES).collect();
            return Err(format!("${name} is not under [parameters]; {}", suggestion(name, &names)));
        };
        let measures = self.measures.get();
        measures.map(|measures| measures[index].to_string()).ok_or_else(|| {
            format!("${name} comes from the board, so can't define it; write a number")
        })
    }
}
