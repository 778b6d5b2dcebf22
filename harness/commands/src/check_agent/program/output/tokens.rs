//! Takes a line apart, so that what is constant in it can be told from what varies.

const DATES: [&str; 2] = ["0000-00-00T", "0000-00-00 "];
const TIME: &str = "00:00:00";
const TIME_UNITS: [&str; 15] = [
    "ns",
    "nanos",
    "nanoseconds",
    "us",
    "µs",
    "micros",
    "microseconds",
    "ms",
    "millis",
    "milliseconds",
    "s",
    "sec",
    "secs",
    "second",
    "seconds",
];

/// Something that can be said of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature<'a> {
    /// Each line has this one.
    Line,
    /// It has this token, or a token with this part.
    Contains(&'a str),
    /// It has this token after so many others.
    FromStart(usize, &'a str),
    /// It has this token before so many others.
    FromEnd(usize, &'a str),
    /// It has this many tokens.
    Length(usize),
    /// This is its text, with all spaces.
    Text(&'a str),
}

impl Feature<'_> {
    /// Whether it says more than that there is a line of some form.
    pub fn is_content(self) -> bool {
        match self {
            Self::Contains(text) => text.contains(char::is_alphanumeric),
            Self::Text(text) => !text.trim().is_empty(),
            _ => false,
        }
    }

    /// Whether it says that the line has a certain word of mere letters.
    pub fn is_word(self) -> bool {
        matches!(self, Self::Contains(text) if text.chars().all(char::is_alphabetic))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Letters and digits, or a decimal number.
    Value,
    /// A timestamp, a duration or a punctuation mark.
    Indivisible,
    /// A duration such as `0 ms`. It is constant only because the clock is coarse, and any agent
    /// may lengthen it.
    ShortDuration,
}

/// Sorted, and each once.
pub fn features(line: &str) -> Vec<Feature<'_>> {
    let tokens = Vec::from_iter(tokens(line));
    let mut features = vec![Feature::Line, Feature::Length(tokens.len())];
    if tokens.iter().all(|(kind, _)| *kind != Kind::ShortDuration) {
        features.push(Feature::Text(line));
    }
    for (index, &(kind, text)) in tokens.iter().enumerate() {
        if kind != Kind::ShortDuration {
            features.push(Feature::Contains(text));
            features.push(Feature::FromStart(index, text));
            features.push(Feature::FromEnd(tokens.len() - 1 - index, text));
        }
        if kind == Kind::Value {
            features.extend(parts(text).into_iter().map(Feature::Contains));
        }
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// The tokens of a line, with an empty one for each that has a digit: times, addresses and ids.
pub fn shape(line: &str) -> Vec<&str> {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    tokens(line).map(|(_, text)| if has_digit(text) { "" } else { text }).collect()
}

fn tokens(mut rest: &str) -> impl Iterator<Item = (Kind, &str)> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let (kind, length) = match first {
            '0'..='9' => (timestamp(rest).map(|length| (Kind::Indivisible, length)))
                .or_else(|| duration(rest))
                .unwrap_or_else(|| (Kind::Value, word(rest).max(decimal(rest)))),
            _ if first.is_alphanumeric() => (Kind::Value, word(rest)),
            _ => (Kind::Indivisible, first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some((kind, token))
    })
}

/// The numbers and words that may have been joined in a token. A hash has none.
fn parts(token: &str) -> Vec<&str> {
    if let Some((whole, fraction)) = token.split_once('.') {
        // One digit before the point says only how large a measurement is.
        return if whole.len() > 1 { vec![whole, fraction] } else { vec![fraction] };
    }
    let is_hash = token.strip_prefix("0x").unwrap_or(token).chars().all(|c| c.is_ascii_hexdigit());
    if is_hash || !token.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let numbers = token.split(|c: char| !c.is_ascii_digit());
    numbers.chain(token.split(|c: char| c.is_ascii_digit())).filter(|it| !it.is_empty()).collect()
}

// Each of the following gives the length of such a thing at the start of the text.

fn word(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len())
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn fraction(text: &str) -> usize {
    text.strip_prefix('.').map(digits).filter(|count| *count > 0).map_or(0, |count| count + 1)
}

fn decimal(text: &str) -> usize {
    digits(text) + fraction(&text[digits(text)..])
}

/// A zero in the template stands for any digit.
fn fitting(template: &str, text: &str) -> Option<usize> {
    let fits = |(due, byte): (u8, &u8)| due == *byte || due == b'0' && byte.is_ascii_digit();
    let start = text.as_bytes().get(..template.len())?;
    template.bytes().zip(start).all(fits).then_some(template.len())
}

fn timestamp(text: &str) -> Option<usize> {
    let mut length = DATES.iter().find_map(|date| fitting(date, text)).unwrap_or(0);
    length += fitting(TIME, &text[length..])?;
    length += fraction(&text[length..]);
    length += fitting("Z", &text[length..]).unwrap_or(0);
    (digits(&text[length..]) == 0).then_some(length)
}

fn duration(text: &str) -> Option<(Kind, usize)> {
    let mut length = digits(text);
    while let Some(thousands) = fitting(",000", &text[length..]) {
        length += thousands;
    }
    length += fraction(&text[length..]);
    let significant =
        text[..length].bytes().filter(u8::is_ascii_digit).skip_while(|it| *it == b'0');
    let kind = if significant.count() < 2 { Kind::ShortDuration } else { Kind::Indivisible };
    length += fitting(" ", &text[length..]).unwrap_or(0);
    let unit = &text[length..length + word(&text[length..])];
    TIME_UNITS.contains(&unit).then_some((kind, length + unit.len()))
}
