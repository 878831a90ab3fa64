//! Games from files: rule files, GDL, graphs and `.efg` trees.

use std::io::Read;
use std::path::Path;

use zermelo_core::text::{TextFormat, TextReader, is_blank, unmarked};
use zermelo_core::{Account, Lease};
use zermelo_network::Identity;
use zermelo_rules::Graph;

use super::gdl::GDL;
use crate::input::InputFile;
use crate::{Error, Game, Resources};

/// The names of all games that come from graph files, and from `.efg` files.
const GRAPH: &str = "graph";
const EFG: &str = "efg";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Rules,
    Gdl,
    Graph,
    Efg,
}

impl Format {
    fn of_path(path: &str) -> Option<Format> {
        match &*Path::new(path).extension()?.to_str()?.to_ascii_lowercase() {
            "toml" => Some(Format::Rules),
            "kif" | "gdl" => Some(Format::Gdl),
            "json" => Some(Format::Graph),
            "efg" => Some(Format::Efg),
            _ => None,
        }
    }

    fn unknown() -> Error {
        Error::bad_input(
            "it is not a game; a rule file begins with a comment, a key or a [heading], GDL \
             with \"(\" or \";\", a graph with \"{\", and Gambit's trees with EFG",
        )
    }

    fn as_text(self) -> TextFormat {
        let written_out = |name| TextFormat {
            name,
            max_bytes: 512 << 20,
            advice: "describe the game by its rules",
            comment: None,
        };
        match self {
            Format::Rules => zermelo_rulefile::FORMAT,
            Format::Gdl => zermelo_gdl::FORMAT,
            Format::Graph => written_out("a graph file"),
            Format::Efg => written_out("an .efg file"),
        }
    }

    /// A game takes up to this many times the bytes of its text. GDL leases the rest as it goes.
    fn memory_factor(self) -> usize {
        match self {
            Format::Gdl => 1,
            Format::Rules | Format::Graph => 3,
            Format::Efg => 6,
        }
    }

    /// The format that a text begins like.
    fn of_text(text: &str) -> Option<Format> {
        let text = text.trim_start_matches(is_blank);
        let first_line = text.lines().next().unwrap_or("");
        match text.chars().next()? {
            '{' => Some(Format::Graph),
            '(' | ';' => Some(Format::Gdl),
            '#' | '[' => Some(Format::Rules),
            _ if text.starts_with("EFG") || text.starts_with("NFG") => Some(Format::Efg),
            _ => first_line.contains('=').then_some(Format::Rules),
        }
    }
}

/// Divides `FILE[:SIZE][,KEY=VALUE…]` after the file, if it is meant as one. The file's own name
/// may have colons and commas.
fn split_path(name: &str) -> Option<(&str, &str)> {
    let cuts = || name.match_indices([':', ',']).map(|(at, _)| name.split_at(at)).rev();
    let whole = || [(name, "")].into_iter();
    let is_path = |path: &str| path == "-" || path.contains(['/', '\\']);
    (whole().find(|(path, _)| Path::new(path).is_file()))
        .or_else(|| whole().chain(cuts()).find(|(path, _)| Format::of_path(path).is_some()))
        .or_else(|| {
            cuts().find(|(path, _)| *path == "-" || is_path(path) && Path::new(path).exists())
        })
        .or_else(|| whole().find(|(path, _)| is_path(path)))
}

impl Game {
    /// The game that the text of a rule file describes.
    ///
    /// ```
    /// use zermelo::{Game, MapOptions, Resources, Setup};
    ///
    /// let game = Game::from_rules(
    ///     r#"
    ///     [board]
    ///     size = "3x3"
    ///
    ///     [[move]]
    ///     type = "place"
    ///
    ///     [[goal]]
    ///     type = "line"
    ///     length = 3
    ///     "#,
    /// )?;
    /// let map = game.map(&Setup::start(), &MapOptions::default(), &Resources::default())?;
    /// assert_eq!(map.positions, 765);
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn from_rules(text: impl Into<String>) -> Result<Game, Error> {
        Game::from_rules_with(text, "")
    }

    /// As [`from_rules`](Game::from_rules), with a size and parameters as they follow a file's name
    /// on the command line: `4x4,k=3`, or `k=3` alone. A first `:` or `,` is allowed.
    pub fn from_rules_with(text: impl Into<String>, parameters: &str) -> Result<Game, Error> {
        Game::in_format(Format::Rules, text.into(), parameters, Lease::unlimited())
    }

    /// The game that the text of a graph file describes.
    pub fn from_graph(json: impl Into<String>) -> Result<Game, Error> {
        Game::in_format(Format::Graph, json.into(), "", Lease::unlimited())
    }

    /// The game that the text of a Gambit `.efg` file describes: two players, constant sum, perfect
    /// information and no chance. Its score is the first player's payoff less half the constant
    /// sum, and may be a fraction.
    ///
    /// ```
    /// use zermelo::{Game, Resources, Setup, SolveOptions};
    ///
    /// let game = Game::from_efg(
    ///     r#"EFG 2 R "Cake" { "Ann" "Bob" }
    ///        p "" 1 1 "" { "left" "right" } 0
    ///        t "" 1 "" { 2/3, 1/3 }
    ///        t "" 2 "" { 0.25, 0.75 }"#,
    /// )?;
    /// let solution = game.solve(&Setup::start(), &SolveOptions::default(), &Resources::default())?;
    /// assert_eq!(solution.verdict.score.unwrap().to_string(), "1/6");
    /// # Ok::<(), zermelo::Error>(())
    /// ```
    pub fn from_efg(text: impl Into<String>) -> Result<Game, Error> {
        Game::in_format(Format::Efg, text.into(), "", Lease::unlimited())
    }

    /// The game that the text of a rule file, a GDL file, a graph file or an `.efg` file describes.
    /// Its beginning tells which it is. No file is read.
    pub fn from_text(text: impl Into<String>) -> Result<Game, Error> {
        let mut text = text.into();
        text.drain(..text.len() - unmarked(&text).len());
        Game::in_format(
            Format::of_text(&text).ok_or_else(Format::unknown)?,
            text,
            "",
            Lease::unlimited(),
        )
    }

    /// The game in the bytes of a file. Its name tells the format, or else its beginning does.
    #[doc(hidden)]
    pub fn from_file(
        name: &str,
        bytes: &[u8],
        suffix: &str,
        account: &Account,
    ) -> Result<Game, Error> {
        Game::read(bytes, Some(bytes.len() as u64), Format::of_path(name), suffix, account)
    }

    /// Reads a file of `size` bytes, whose name may say which format it has. The game holds a
    /// lease from the account.
    fn read(
        input: impl Read,
        size: Option<u64>,
        named: Option<Format>,
        suffix: &str,
        account: &Account,
    ) -> Result<Game, Error> {
        let mut reader = TextReader::new(input);
        let by_text = Format::of_text(reader.beginning().map_err(Error::unreadable)?);
        let is_gambits = by_text == Some(Format::Efg);
        let format = named.filter(|_| !is_gambits).or(by_text).ok_or_else(Format::unknown)?;
        let is_written_out = matches!(format, Format::Graph | Format::Efg);
        if is_written_out && by_text != Some(format) && !reader.text.chars().all(is_blank) {
            // Its first word is wrong, so the rest, which may be vast, needn't be read.
            let beginning =
                TextReader::new(reader.text.as_bytes()).read_all(&format.as_text(), None);
            Game::in_format(format, beginning.map_err(Error::unread)?, suffix, Lease::unlimited())?;
        }
        let memory = account.lease_up_to(0);
        let lease_for = |bytes: usize| memory.grow_to(format.memory_factor() * bytes);
        let text = reader.read_leased(&format.as_text(), size, lease_for).map_err(Error::unread)?;
        Game::in_format(format, text, suffix, memory)
    }

    fn in_format(format: Format, text: String, suffix: &str, memory: Lease) -> Result<Game, Error> {
        let leased = memory.grow_to(format.memory_factor() * text.len());
        leased.map_err(|short| Error::unread(short.into()))?;
        let written_out = |name: &str, graph| (name.into(), zermelo_catalogue::of_graph(graph));
        let opened = match format {
            Format::Rules => zermelo_rulefile::open(&text, suffix),
            _ if !suffix.is_empty() => {
                return Err(Error::bad_input("only a rule file takes a size or parameters"));
            }
            Format::Gdl => return Game::read_gdl(text, memory),
            Format::Graph => Graph::read(&text).map(|graph| written_out(GRAPH, graph)),
            Format::Efg => Graph::read_efg(&text).map(|graph| written_out(EFG, graph)),
        };
        let (game, rules) = opened.map_err(Error::refused)?;
        Ok(Game::of(Identity { game, source: Some(text) }, rules, memory))
    }

    /// A game as the command line names it: by name, or by the path of a file, where `-` is
    /// standard input. The path of a rule file may end in `[:SIZE][,KEY=VALUE…]`. Unlike
    /// [`new`](Game::new), it may read any file that `name` points to.
    pub fn open(name: &str) -> Result<Game, Error> {
        Game::open_within(name, &Resources::default())
    }

    /// As [`open`](Game::open), but a file is refused as soon as it is seen to need more
    /// [`memory`](Resources::memory) than `resources` allow.
    pub fn open_within(name: &str, resources: &Resources) -> Result<Game, Error> {
        let built_in = Game::new(name);
        let Some((path, suffix)) = built_in.is_err().then(|| split_path(name)).flatten() else {
            return built_in;
        };
        let InputFile { name, reader, size } = InputFile::open(Path::new(path))?;
        Game::read(reader, size, Format::of_path(path), suffix, &resources.account_for_game())
            .map_err(|error| error.at(name))
    }

    /// Whether `name` ends as the path of a game's file does, apart from any suffix.
    #[doc(hidden)]
    pub fn is_named_like_a_file(name: &str) -> bool {
        split_path(name).is_some_and(|(path, _)| Format::of_path(path).is_some())
    }

    /// The game that a stored network names.
    pub(crate) fn identified(Identity { game, source }: Identity) -> Result<Game, Error> {
        match (source, game.strip_prefix(zermelo_rulefile::NAME)) {
            (Some(source), Some(suffix)) => Game::from_rules_with(source, suffix),
            (Some(source), _) if game == GDL => Game::from_gdl(source),
            (Some(source), _) if game == GRAPH => Game::from_graph(source),
            (Some(source), _) if game == EFG => Game::from_efg(source),
            _ => Game::new(&game),
        }
    }

    /// The text and the suffix, if the game is from a rule file.
    pub(crate) fn rule_file(&self) -> Option<(&str, &str)> {
        self.identity.source.as_deref().zip(self.name().strip_prefix(zermelo_rulefile::NAME))
    }
}
