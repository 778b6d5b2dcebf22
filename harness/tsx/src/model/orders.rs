//! How a case dictates the outcomes of transactions.

use super::Cause;
use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

/// An outcome that a case asks for in advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Abort at `xbegin`, with this cause.
    Abort(Cause),
    /// Run while no other thread does and signals wait, so that only the transaction's own code can
    /// abort it.
    Undisturbed,
}

/// Orders for the outermost transactions of a process, in the order in which they begin.
/// A transaction without an order runs against the other threads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Orders {
    first: VecDeque<Order>,
    cycle: VecDeque<Order>,
}

impl Orders {
    /// The variable through which the supervisor gets them.
    pub const VARIABLE: &str = "JVM_CONFORM_TSX_ORDERS";

    /// These orders, over and over.
    pub fn always(cycle: impl IntoIterator<Item = Order>) -> Self {
        Self { first: VecDeque::new(), cycle: cycle.into_iter().collect() }
    }

    /// The same order for the next `count` transactions.
    pub fn next(count: usize, order: Order) -> Self {
        Self { first: vec![order; count].into(), cycle: VecDeque::new() }
    }

    /// These orders, and then the others.
    #[must_use]
    pub fn then(mut self, later: Self) -> Self {
        assert!(self.cycle.is_empty(), "nothing comes after orders that repeat");
        self.first.extend(later.first);
        Self { cycle: later.cycle, ..self }
    }

    /// Uses up the order for the next transaction, if there is one.
    pub fn take(&mut self) -> Option<Order> {
        self.first
            .pop_front()
            .or_else(|| self.cycle.pop_front().inspect(|order| self.cycle.push_back(*order)))
    }
}

/// `Conflict,Conflict;Undisturbed`: what comes first, and what then repeats.
impl fmt::Display for Orders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |order: &Order| match order {
            Order::Abort(cause) => cause.to_string(),
            Order::Undisturbed => "Undisturbed".to_owned(),
        };
        let [first, cycle] = [&self.first, &self.cycle]
            .map(|list| list.iter().map(name).collect::<Vec<_>>().join(","));
        write!(f, "{first};{cycle}")
    }
}

impl FromStr for Orders {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let order = |name: &str| match name {
            "Undisturbed" => Ok(Order::Undisturbed),
            cause => cause.parse().map(Order::Abort),
        };
        let list = |text: &str| text.split_terminator(',').map(order).collect::<Result<_, _>>();
        let (first, cycle) = text.split_once(';').unwrap_or((text, ""));
        Ok(Self { first: list(first)?, cycle: list(cycle)? })
    }
}
