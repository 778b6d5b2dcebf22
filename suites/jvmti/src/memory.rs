//! Memory management: `Allocate` and `Deallocate`.

use jvm_conform_case::prelude::*;

/// Each allocation is writable memory of its own, of the size asked for, and of no size is null.
/// A negative size is illegal, and one that cannot be had gives `OUT_OF_MEMORY`.
#[jvm_test(covers = ["Allocate", "Deallocate"])]
fn allocations_have_the_size_asked_for(vm: &Vm) -> Outcome {
    let sizes = [1, 7, 8, 9, 24, 25, 4096, 65_537, 3 << 20];
    let contents: Vec<Vec<u8>> = (1..).zip(sizes).map(|(fill, size)| vec![fill; size]).collect();
    let copies = contents.iter().map(|bytes| vm.allocate(bytes)).collect::<Result<Vec<_>, _>>()?;
    for (copy, bytes) in copies.iter().zip(&contents) {
        check!(**copy == **bytes, "the allocation of {} bytes was overwritten", bytes.len());
    }
    // The wrapper fails unless the address is null.
    vm.allocate_untouched(0)?;
    // Cut to 32 bits, some of these would be small and positive.
    for size in [-1, i64::MIN, 16 - (1 << 32)] {
        check_err!(vm.allocate_untouched(size), ILLEGAL_ARGUMENT, "allocating {size} bytes");
    }
    for size in [i64::MAX, (1 << 62) + 16] {
        check_err!(vm.allocate_untouched(size), OUT_OF_MEMORY, "allocating {size} bytes");
    }
    Ok(())
}

/// The address space of this process, in bytes.
fn address_space() -> Outcome<i64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmSize:"));
    let kibibytes: i64 = line.unwrap_or_default().trim_end_matches("kB").trim().parse()?;
    Ok(kibibytes << 10)
}

/// Deallocated memory is given back: allocating and deallocating 16 GiB, a piece at a time, grows
/// the process by less than half of that.
#[jvm_test(requires = "os.linux", covers = ["Allocate", "Deallocate"])]
fn deallocated_memory_is_reclaimed(vm: &Vm) -> Outcome {
    let before = address_space()?;
    for _ in 0..256 {
        drop(vm.allocate_untouched(64 << 20)?);
    }
    check_within!(address_space()? - before, ..8 << 30, "the growth in bytes");
    Ok(())
}
