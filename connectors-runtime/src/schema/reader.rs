//! Reads JSON text, checks its syntax, and copies what is kept in runs that are as long as possible.
//!
//! Inlining is forced only in optimised builds: elsewhere it makes frames so large that deep values overflow the stack.

use std::borrow::Cow;

use super::kinds::Kinds;
use super::problems::PruneError;

/// Reading cannot go on. The reason is kept in the reader, so that results fit in registers.
pub(super) struct Halt;

pub(super) type Step<T = ()> = Result<T, Halt>;

pub(super) struct Reader<'t> {
    text: &'t str,
    pub position: usize,
    pub depth: usize,
    max_depth: usize,
    /// The closing brackets that `skip_value` is waiting for.
    closers: Vec<u8>,
    /// Off while looking ahead, and while passing over what is dropped.
    pub is_copying: bool,
    /// Where the text that is kept but not yet copied begins.
    run_start: usize,
    copy: String,
    halt: PruneError,
}

/// A whole scalar, or the bracket that opens a container.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub text: &'t str,
    pub kind: Kinds,
    pub has_escapes: bool,
}

/// What a value is made of, apart from its punctuation.
pub(super) enum Landmark<'t> {
    /// `depth` counts the containers around the key.
    Key {
        token: Token<'t>,
        depth: usize,
        is_first: bool,
    },
    Scalar(Token<'t>),
}

impl<'t> Token<'t> {
    /// What a string says. Half a surrogate pair, which no `str` can hold, leaves the escapes as they are written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&self) -> Cow<'t, str> {
        let written = Cow::Borrowed(&self.text[1..self.text.len() - 1]);
        if self.has_escapes { serde_json::from_str(self.text).map_or(written, Cow::Owned) } else { written }
    }
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, is_copying: bool, max_depth: usize) -> Reader<'t> {
        let start = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let copy = String::with_capacity(if is_copying { text.len() } else { 0 });
        Reader {
            text,
            position: start,
            depth: 0,
            max_depth,
            closers: Vec::new(),
            is_copying,
            run_start: start,
            copy,
            halt: PruneError::TooDeep,
        }
    }

    /// Checks that nothing follows the value that has been read, and returns the copy.
    pub fn finish(mut self, read: Step) -> Result<String, PruneError> {
        let ended = read.and_then(|()| {
            self.skip_space();
            if self.position == self.text.len() { Ok(()) } else { self.expected("the end of the text", self.position) }
        });
        if ended.is_err() {
            return Err(self.halt);
        }
        self.cut(self.position, self.position);
        Ok(self.copy)
    }

    pub fn since(&self, start: usize) -> &'t str {
        &self.text[start..self.position]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[cold]
    fn expected<T>(&mut self, expected: &'static str, offset: usize) -> Step<T> {
        self.halt = PruneError::Syntax { offset: offset.min(self.text.len()), expected };
        Err(Halt)
    }

    #[cold]
    pub fn too_deep(&mut self) -> Halt {
        self.halt = PruneError::TooDeep;
        Halt
    }

    /// Leaves the text from `start` to `end` out of the copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cut(&mut self, start: usize, end: usize) {
        if self.is_copying {
            self.copy.push_str(&self.text[self.run_start..start]);
            self.run_start = end;
        }
    }

    /// Puts other text in the copy for the token that has just been passed.
    pub fn replace(&mut self, token: Token<'t>, json: &str) {
        self.cut(self.position - token.text.len(), self.position);
        if self.is_copying {
            self.copy.push_str(json);
        }
    }

    /// Returns the next byte that is not whitespace, without passing it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_space(&mut self) -> u8 {
        let next = self.byte(self.position);
        if next > b' ' { next } else { self.cut_space() }
    }

    fn cut_space(&mut self) -> u8 {
        let rest = &self.text.as_bytes()[self.position..];
        let end = self.position + rest.iter().take_while(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t')).count();
        self.cut(self.position, end);
        self.position = end;
        self.byte(end)
    }

    /// The token at the position, which is not passed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn peek(&mut self) -> Step<Token<'t>> {
        let first = self.skip_space();
        let start = self.position;
        let (kind, end, has_escapes) = self.scan(first)?;
        Ok(Token { text: &self.text[start..end], kind, has_escapes })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scan(&mut self, first: u8) -> Step<(Kinds, usize, bool)> {
        let start = self.position;
        let rest = &self.text.as_bytes()[start..];
        let (kind, end) = match first {
            b'"' => return self.string_end().map(|(end, has_escapes)| (Kinds::STRING, end, has_escapes)),
            b'{' => (Kinds::OBJECT, start + 1),
            b'[' => (Kinds::ARRAY, start + 1),
            b'-' | b'0'..=b'9' => self.number_end()?,
            b'n' if rest.starts_with(b"null") => (Kinds::NULL, start + 4),
            b't' if rest.starts_with(b"true") => (Kinds::BOOLEAN, start + 4),
            b'f' if rest.starts_with(b"false") => (Kinds::BOOLEAN, start + 5),
            _ => return self.expected("a value", start),
        };
        Ok((kind, end, false))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string_end(&mut self) -> Step<(usize, bool)> {
        let stop = string_stop(self.text.as_bytes(), self.position + 1);
        if self.byte(stop) == b'"' { Ok((stop + 1, false)) } else { Ok((self.escaped_string_end(stop)?, true)) }
    }

    fn escaped_string_end(&mut self, mut at: usize) -> Step<usize> {
        loop {
            at += match (self.byte(at), self.byte(at + 1)) {
                (b'"', _) => return Ok(at + 1),
                (b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => 2,
                (b'\\', b'u') if (2..6).all(|digit| self.byte(at + digit).is_ascii_hexdigit()) => 6,
                (b'\\', _) => return self.expected("an escape such as \\n or \\u00e9", at),
                _ => return self.expected("a closing quote", at),
            };
            at = string_stop(self.text.as_bytes(), at);
        }
    }

    fn number_end(&mut self) -> Step<(Kinds, usize)> {
        let first_digit = self.position + usize::from(self.byte(self.position) == b'-');
        let whole_end = if self.byte(first_digit) == b'0' { first_digit + 1 } else { self.digits_end(first_digit)? };
        let mut end = whole_end;
        if self.byte(end) == b'.' {
            end = self.digits_end(end + 1)?;
        }
        if matches!(self.byte(end), b'e' | b'E') {
            end = self.digits_end(end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-')))?;
        }
        // serde reads -0 as a float.
        let is_minus_zero = first_digit > self.position && self.byte(first_digit) == b'0';
        Ok((if end == whole_end && !is_minus_zero { Kinds::INTEGER } else { Kinds::FRACTION }, end))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn digits_end(&mut self, start: usize) -> Step<usize> {
        let mut end = start;
        while self.byte(end).is_ascii_digit() {
            end += 1;
        }
        if end > start { Ok(end) } else { self.expected("a digit", start) }
    }

    /// Passes an opening bracket, and says whether anything comes before `close`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enter(&mut self, close: u8) -> Step<bool> {
        if self.depth == self.max_depth {
            return Err(self.too_deep());
        }
        self.position += 1;
        let is_empty = self.skip_space() == close;
        self.position += usize::from(is_empty);
        self.depth += usize::from(!is_empty);
        Ok(!is_empty)
    }

    /// Passes a comma or `close`, and says whether there is more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_more(&mut self, close: u8) -> Step<bool> {
        let next = self.skip_space();
        if next != b',' && next != close {
            return self.expected(if close == b'}' { "`,` or `}`" } else { "`,` or `]`" }, self.position);
        }
        self.position += 1;
        self.depth -= usize::from(next == close);
        Ok(next != close)
    }

    /// Passes a key, up to the end of its closing quote.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&mut self) -> Step<Token<'t>> {
        let (start, has_escapes) = self.skip_key()?;
        Ok(Token { text: self.since(start), kind: Kinds::STRING, has_escapes })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_key(&mut self) -> Step<(usize, bool)> {
        if self.skip_space() != b'"' {
            return self.expected("a key in double quotes", self.position);
        }
        let (end, has_escapes) = self.string_end()?;
        Ok((std::mem::replace(&mut self.position, end), has_escapes))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn colon(&mut self) -> Step {
        if self.skip_space() != b':' {
            return self.expected("`:`", self.position);
        }
        self.position += 1;
        Ok(())
    }

    /// Passes the value that `token` begins.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pass(&mut self, token: Token<'t>) -> Step {
        if token.kind.has(Kinds::CONTAINER) {
            return self.skip_value();
        }
        self.position += token.text.len();
        Ok(())
    }

    /// Passes a value, checking only its syntax.
    pub fn skip_value(&mut self) -> Step {
        self.visit_value(None::<&mut fn(Landmark<'t>)>)
    }

    /// Passes a value, and shows its keys and scalars to `see`. Inlined, so that having no `see` costs nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn visit_value(&mut self, mut see: Option<&mut impl FnMut(Landmark<'t>)>) -> Step {
        // What closes the innermost open container; 0 outside them all.
        let mut close = 0;
        loop {
            let first = self.skip_space();
            let inner_close = if first == b'{' { b'}' } else { b']' };
            let is_container = first == b'{' || first == b'[';
            if !is_container {
                let (kind, end, has_escapes) = self.scan(first)?;
                if let Some(see) = &mut see {
                    see(Landmark::Scalar(Token { text: &self.text[self.position..end], kind, has_escapes }));
                }
                self.position = end;
            }
            let is_first = is_container && self.enter(inner_close)?;
            if is_first {
                self.closers.push(std::mem::replace(&mut close, inner_close));
            } else {
                while close != 0 && !self.has_more(close)? {
                    close = self.closers.pop().unwrap_or(0);
                }
            }
            match close {
                0 => return Ok(()),
                b'}' => {
                    let (start, has_escapes) = self.skip_key()?;
                    if let Some(see) = &mut see {
                        let token = Token { text: self.since(start), kind: Kinds::STRING, has_escapes };
                        see(Landmark::Key { token, depth: self.depth, is_first });
                    }
                    self.colon()?;
                }
                _ => {}
            }
        }
    }

    /// Passes the member whose key has just been read, and leaves it and one comma out of the copy.
    pub fn drop_member(&mut self, key: Token<'t>) -> Step {
        self.replace(key, "");
        let was_copying = std::mem::replace(&mut self.is_copying, false);
        self.colon()?;
        self.skip_value()?;
        let is_last = self.skip_space() != b',';
        self.is_copying = was_copying;
        if was_copying {
            self.run_start = self.position + usize::from(!is_last);
            if is_last && self.copy.ends_with(',') {
                self.copy.pop();
            }
        }
        Ok(())
    }
}

/// Finds the next quote, backslash or control character, eight bytes at a time. Most strings are too short for `memchr`
/// to pay, and it cannot look for a range.
#[cfg_attr(not(debug_assertions), inline(always))]
fn string_stop(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    while let Some(chunk) = bytes[at..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let stops = (below(word, b' ') | equal(word, b'"') | equal(word, b'\\')) & (ONES << 7);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..].iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')).count()
}
