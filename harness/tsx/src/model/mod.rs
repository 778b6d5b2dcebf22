//! Transactions, their outcomes, and the orders and the ledger that a case uses.

mod ledger;
mod orders;
mod outcome;
mod strictness;
mod transaction;

pub use ledger::Ledger;
pub use orders::{Order, Orders};
pub use outcome::{Cause, Ending, status};
pub use strictness::Strictness;
pub use transaction::{
    Access, LINE, MAX_DEPTH, Memory, READ_CAPACITY, Transaction, WRITE_CAPACITY,
};
