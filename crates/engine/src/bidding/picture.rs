//! The pruned tree as SVG. It grows from left to right, with X's choice above O's.

use zermelo_draw::escape;

use super::{BidNode, BidTree};
use crate::Player;

/// The room for one character and for one line, and the space round things.
const LETTER: f64 = 7.4;
const LINE: f64 = 15.0;
const PAD: f64 = 10.0;

const X_COLOUR: &str = "#1f5fa8";
const O_COLOUR: &str = "#b45309";
const CRITICAL: &str = "#b91c1c";

const LEGEND: [(&str, &str); 4] = [
    (X_COLOUR, "Upper branch: X's choice. Blue box: X prevails."),
    (O_COLOUR, "Lower branch: O's choice. Orange box: O prevails."),
    (CRITICAL, "Red frame: a critical node, with the highest bid."),
    ("#444", "O prevails with more than the ratio times X's money."),
];

fn width_of<'t>(lines: impl Iterator<Item = &'t str>) -> f64 {
    LETTER * lines.map(|line| line.chars().count()).max().unwrap_or(0) as f64
}

fn text(x: f64, y: f64, style: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\"{style}>{}</text>\n", escape(words))
}

impl BidTree {
    /// The lines beside a node's board.
    fn facts(&self, node: &BidNode) -> Vec<String> {
        let mut facts =
            vec![format!("Node {}", node.number), format!("ratio {}", node.ratio_text())];
        if node.advice.bids.is_some() {
            facts.extend(
                ["X", "O"]
                    .iter()
                    .zip(node.bid_texts())
                    .map(|(who, bid)| format!("{who} bids {bid}")),
            );
        }
        let marks = node.marks(self.daughters(node).is_some());
        facts.extend(marks.split(": ").filter(|mark| !mark.is_empty()).map(String::from));
        facts
    }

    /// The tree as an SVG document, with each node's board, ratio and bids.
    pub fn to_svg(&self) -> String {
        let nodes = &self.nodes;
        let facts: Vec<_> = nodes.iter().map(|node| self.facts(node)).collect();
        let moves: Vec<_> = nodes.iter().map(BidNode::move_text).collect();
        let board_width = width_of(nodes.iter().flat_map(|node| node.board.lines()));
        let width = board_width + width_of(facts.iter().flatten().map(String::as_str)) + 3.5 * PAD;
        let lines = nodes.iter().map(|node| node.board.lines().count()).fold(5, usize::max);
        let height = LINE * lines as f64 + PAD;
        let gap = width_of(moves.iter().map(String::as_str)) + PAD;

        // Each end of a line has a row, and every other node is midway between its daughters.
        let (mut tops, mut bottom) = (vec![0.0; nodes.len()], PAD);
        for place in self.outline().into_iter().filter(|&at| self.daughters(&nodes[at]).is_none()) {
            tops[place] = bottom;
            bottom += height + PAD;
        }
        for (place, node) in nodes.iter().enumerate().rev() {
            if let Some([first, second]) = self.daughters(node) {
                tops[place] = f64::midpoint(tops[first], tops[second]);
            }
        }
        let left = |node: &BidNode| PAD + f64::from(node.number.ilog2()) * (width + PAD + gap);

        let mut body = String::new();
        for ((node, facts), &y) in nodes.iter().zip(&facts).zip(&tops) {
            let x = left(node);
            for (place, colour) in
                self.daughters(node).into_iter().flatten().zip([X_COLOUR, O_COLOUR])
            {
                let (from, to) = (y + height / 2.0, tops[place] + height / 2.0);
                let (start, style) = (x + width, format!(" fill=\"{colour}\""));
                body += &format!(
                    "<path d=\"M{start:.1} {from:.1}h{PAD}V{to:.1}h{gap:.1}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.5\"/>\n"
                );
                body += &text(start + 1.5 * PAD, to - 5.0, &style, &moves[place]);
            }
            let fill = match node.advice.decided {
                Some(Player::First) => "#dbeafe",
                Some(_) => "#ffedd5",
                None => "#fff",
            };
            let (stroke, weight) = if node.critical { (CRITICAL, 2.5) } else { ("#777", 1.0) };
            body += &format!(
                "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height}\" rx=\"5\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"{weight}\"/>\n"
            );
            let baseline = |line: usize| y + LINE * (line + 1) as f64 + 1.0;
            for (line, words) in node.board.lines().enumerate() {
                body += &text(x + PAD, baseline(line), " xml:space=\"preserve\"", words);
            }
            for (line, words) in facts.iter().enumerate() {
                let style = if line == 0 { " font-weight=\"bold\"" } else { "" };
                body += &text(x + board_width + 2.5 * PAD, baseline(line), style, words);
            }
        }
        for (colour, words) in LEGEND {
            bottom += LINE;
            body += &text(PAD, bottom, &format!(" fill=\"{colour}\""), words);
        }
        let legend = PAD + width_of(LEGEND.iter().map(|line| line.1));
        let right = nodes.iter().map(|node| left(node) + width).fold(legend, f64::max);
        let (across, down) = ((right + PAD).ceil(), (bottom + PAD).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across}\" height=\"{down}\" viewBox=\"0 0 {across} {down}\" font-family=\"monospace\" font-size=\"12\">\n\
             <title>The pruned tree</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }
}
