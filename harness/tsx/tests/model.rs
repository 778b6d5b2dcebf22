//! The transaction model on a plain array.

use jvm_conform_tsx::model::*;
use std::io;

#[derive(Clone, Debug, PartialEq)]
struct Array(Vec<u8>);

impl Memory for Array {
    fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        let source = self.0.get(address as usize..address as usize + bytes.len());
        source.map(|source| bytes.copy_from_slice(source)).ok_or(io::ErrorKind::InvalidInput.into())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> io::Result<()> {
        self.0[address as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

fn array() -> Array {
    Array((0..1 << 16).map(|index| index as u8).collect())
}

fn access(address: u64, size: u64, writes: bool) -> Access {
    Access { address, size, writes }
}

/// A transaction that has written across a line's end, twice.
fn writing(memory: &mut Array) -> Transaction {
    let mut transaction = Transaction::begin();
    for value in [1, 2] {
        transaction.touch(access(60, 8, true), memory).unwrap();
        memory.write(60, &[value; 8]).unwrap();
    }
    transaction
}

#[test]
fn an_abort_restores_all_that_was_written() {
    let mut memory = array();
    let ending = writing(&mut memory).abort(Cause::Explicit(0xab), &mut memory).unwrap();
    assert_eq!(ending.status(), Some(0xab00_0001));
    assert_eq!(memory, array());
}

#[test]
fn writes_are_out_of_sight_until_the_commit() {
    let mut memory = array();
    let mut transaction = writing(&mut memory);
    transaction.swap_writes(&mut memory).unwrap();
    assert_eq!(memory, array());
    assert_eq!(transaction.commit(&mut memory).unwrap().status(), None);
    assert_eq!(memory.0[59..69], [59, 2, 2, 2, 2, 2, 2, 2, 2, 68]);
}

#[test]
fn a_conflict_keeps_the_rivals_write() {
    let mut memory = array();
    let mut transaction = writing(&mut memory);
    transaction.swap_writes(&mut memory).unwrap();
    memory.write(61, &[9]).unwrap();
    assert_eq!(transaction.abort(Cause::Conflict, &mut memory).unwrap().status(), Some(0b110));
    assert_eq!(memory.0[60..63], [60, 9, 62]);
}

#[test]
fn only_a_write_to_a_touched_line_conflicts() {
    let mut transaction = Transaction::begin();
    transaction.touch(access(130, 4, false), &array()).unwrap();
    for (rival, conflicts) in [
        (access(191, 1, true), true),
        (access(127, 2, true), true),
        (access(192, 1, true), false),
        (access(120, 8, true), false),
        (access(130, 4, false), false),
    ] {
        assert_eq!(transaction.conflicts_with(rival), conflicts, "{rival:?}");
    }
}

#[test]
fn the_capacity_for_reads_is_larger_than_for_writes() {
    let (mut transaction, memory) = (Transaction::begin(), array());
    let capacity = (WRITE_CAPACITY * LINE) as u64;
    assert_eq!(transaction.touch(access(0, 2 * capacity, false), &memory), Ok(()));
    assert_eq!(transaction.touch(access(0, capacity, true), &memory), Ok(()));
    assert_eq!(transaction.touch(access(0, 1, true), &memory), Ok(()));
    assert_eq!(transaction.touch(access(capacity, 1, true), &memory), Err(Cause::Overflow));
    let (mut transaction, capacity) = (Transaction::begin(), (READ_CAPACITY * LINE) as u64);
    assert_eq!(transaction.touch(access(0, capacity, false), &memory), Ok(()));
    assert_eq!(transaction.touch(access(0, 1, true), &memory), Ok(()));
    assert_eq!(transaction.touch(access(capacity, 1, false), &memory), Err(Cause::Overflow));
}

#[test]
fn only_the_outermost_end_commits_and_nesting_is_bounded() {
    let (mut transaction, mut memory) = (Transaction::begin(), array());
    (1..MAX_DEPTH).for_each(|_| transaction.nest().unwrap());
    assert_eq!(transaction.nest(), Err(Cause::TooDeep));
    assert!((1..MAX_DEPTH).all(|_| !transaction.end()) && transaction.end());
    assert_eq!(
        transaction.commit(&mut memory).unwrap(),
        Ending::Committed { inner: MAX_DEPTH - 1 }
    );
}

#[test]
fn orders_come_in_turn_and_then_repeat() {
    let (conflict, explicit) = (Order::Abort(Cause::Conflict), Order::Abort(Cause::Explicit(7)));
    let orders = Orders::next(2, conflict).then(Orders::always([Order::Undisturbed, explicit]));
    let mut read_back: Orders = orders.to_string().parse().unwrap();
    let taken = [(); 5].map(|()| read_back.take().unwrap());
    assert_eq!(taken, [conflict, conflict, Order::Undisturbed, explicit, Order::Undisturbed]);
    assert_eq!("".parse::<Orders>().unwrap().take(), None);
    assert!("Conflikt".parse::<Orders>().unwrap_err().contains("Conflikt"));
}

#[test]
fn the_ledger_counts_by_cause_and_by_bit() {
    let text = "pauses 3\nunannounced 1\ncommit 2\nabort Conflict\nnested-abort Explicit(5)\nabort Overflow\n";
    let ledger: Ledger = text.parse().unwrap();
    assert_eq!(ledger.to_string(), text);
    assert_eq!(
        [ledger.begins(), ledger.commits(), ledger.aborts(), ledger.committed_inner()],
        [4, 1, 3, 2]
    );
    assert_eq!([0, 1, 2, 3, 4, 5].map(|bit| ledger.aborts_with(1 << bit)), [1, 1, 1, 1, 0, 1]);
    assert_eq!(ledger.aborts_by(Cause::Explicit(5)), 1);
}
