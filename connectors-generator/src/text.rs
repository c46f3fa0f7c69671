//! Someone else's text, made fit for a comment, a page or a terminal.

use std::collections::HashSet;
use std::sync::LazyLock;

/// What is left of a line of 120 columns inside a struct, after `/// `.
const WIDTH: usize = 112;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
                        final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
                        self static struct super trait true try type typeof unsafe unsized use virtual where while yield";

pub(crate) fn is_keyword(word: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split_whitespace().collect());
    SET.contains(word)
}

/// At most `limit` characters on one line, with nothing that is invisible or that opens a code block or an HTML comment.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    let visible: String = text.chars().filter(|letter| !is_invisible(*letter)).collect();
    let words = visible.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let mut line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    for (markup, inert) in [("```", "`"), ("~~~", "~"), ("<!--", "<! --"), ("[^", "[ ^")] {
        while line.contains(markup) {
            line = line.replace(markup, inert);
        }
    }
    if line.chars().count() > limit {
        line = line.chars().take(limit.saturating_sub(1)).chain(['…']).collect();
    }
    line
}

/// rustc refuses the characters that reorder text, and clippy those of no width.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub(crate) fn sentence(text: &str) -> String {
    let text = text.trim();
    if text.ends_with(|last: char| last.is_alphanumeric() || last == '`') {
        format!("{text}.")
    } else {
        text.to_owned()
    }
}

/// Markdown reduced to paragraphs and flat lists, in which nothing can be a doctest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doc(Vec<Block>);

#[derive(Clone, Debug)]
struct Block {
    /// `- ` or `1. ` for an item of a list.
    marker: String,
    text: String,
}

impl Doc {
    /// The first `limit` characters of `markdown`.
    pub(crate) fn new(markdown: &str, limit: usize) -> Self {
        let mut blocks: Vec<Block> = Vec::new();
        let mut is_open = false;
        for line in markdown.lines().map(|line| one_line(line, usize::MAX)) {
            let mut words: Vec<_> = line.split(' ').skip_while(|word| is_marker(word)).collect();
            // `>=1` says something, which a quotation's mark does not.
            let escaped = words.first().filter(|word| word.starts_with('>')).map(|word| format!("\\{word}"));
            if let Some(escaped) = &escaped {
                words[0] = escaped;
            }
            let (marker, text) = (list_marker(&line), words.join(" "));
            let has_text = !text.is_empty();
            match blocks.last_mut() {
                _ if !has_text => {}
                Some(last) if is_open && marker.is_empty() => last.text.extend([" ", &text]),
                _ => blocks.push(Block { marker, text }),
            }
            is_open = has_text && !line.starts_with('#');
        }
        let mut room = limit;
        blocks.retain_mut(|block| {
            let fits = room > 20;
            block.text = one_line(&block.text, room);
            room = room.saturating_sub(block.marker.len() + block.text.chars().count() + 2);
            fits
        });
        Self(blocks)
    }

    /// The text with no wrapping, as a model reads it.
    pub(crate) fn plain(&self) -> String {
        self.lines(usize::MAX).join("\n")
    }

    /// Lines that each start with `///`.
    pub(crate) fn comment(&self) -> String {
        self.lines(WIDTH).iter().map(|line| format!("/// {line}").trim_end().to_owned() + "\n").collect()
    }

    fn lines(&self, width: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, block) in self.0.iter().enumerate() {
            if index > 0 && (block.marker.is_empty() || self.0[index - 1].marker.is_empty()) {
                lines.push(String::new());
            }
            let mut words = block.text.split(' ');
            let mut line = block.marker.clone() + words.next().unwrap_or_default();
            for word in words {
                if line.chars().count() + word.chars().count() >= width && !opens_block(word) {
                    lines.push(std::mem::replace(&mut line, " ".repeat(block.marker.len())));
                } else {
                    line.push(' ');
                }
                line.push_str(word);
            }
            lines.push(line);
        }
        lines
    }
}

/// Whether Markdown reads a line that starts with `word` as something other than prose.
fn opens_block(word: &str) -> bool {
    word.starts_with('>') || is_marker(word)
}

fn is_marker(word: &str) -> bool {
    word.chars().all(|letter| "#*+-=_>".contains(letter)) || is_list_number(word)
}

fn is_list_number(word: &str) -> bool {
    word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok())
}

fn list_marker(line: &str) -> String {
    match line.split_once(' ') {
        Some(("-" | "*" | "+", _)) => "- ".to_owned(),
        Some((number, _)) if is_list_number(number) => format!("{number} "),
        _ => String::new(),
    }
}
