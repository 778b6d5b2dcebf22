//! Keeps the head and the tail of a stream of any length.

use std::collections::VecDeque;

/// How much of each stream is kept, half from its start and half from its end.
pub const OUTPUT_CAP: usize = 2 << 20;

pub struct Capture {
    half: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    omitted: u64,
}

impl Capture {
    pub fn new(cap: usize) -> Self {
        Self { half: cap / 2, head: Vec::new(), tail: VecDeque::new(), omitted: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (for_head, for_tail) = bytes.split_at(bytes.len().min(self.half - self.head.len()));
        self.head.extend_from_slice(for_head);
        self.tail.extend(for_tail);
        let excess = self.tail.len().saturating_sub(self.half);
        self.tail.drain(..excess);
        self.omitted += excess as u64;
    }

    pub fn is_cut(&self) -> bool {
        self.omitted > 0
    }

    pub fn text(&self) -> String {
        let (omitted, cap) = (self.omitted, 2 * self.half);
        let notice = match self.is_cut() {
            true => format!(
                "\n[jvm-conform: {omitted} bytes omitted here; output is capped at {cap} bytes]\n"
            ),
            false => String::new(),
        };
        let (older, newer) = self.tail.as_slices();
        String::from_utf8_lossy(&[&self.head, notice.as_bytes(), older, newer].concat())
            .into_owned()
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded_proptest())]

    #[test]
    fn any_chunking_keeps_head_and_tail(chunks in proptest::collection::vec("[a-z]{0,30}", 0..6)) {
        let mut capture = Capture::new(40);
        chunks.iter().for_each(|chunk| capture.push(chunk.as_bytes()));
        let (whole, text) = (chunks.concat(), capture.text());
        if whole.len() <= 40 {
            assert_eq!(text, whole);
        } else {
            assert!(text.starts_with(&whole[..20]) && text.ends_with(&whole[whole.len() - 20..]));
            assert!(text.contains(&format!(" {} bytes omitted", whole.len() - 40)));
        }
    }
}
