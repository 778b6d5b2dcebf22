use super::Pause::*;
use super::*;
use jvm_conform_case::FailureKind;

fn causes<Kind>(entries: &[Entry<Kind>]) -> Vec<&str> {
    entries.iter().map(|entry| entry.cause.as_deref().unwrap_or("-")).collect()
}

fn kibibytes<Kind>(entry: &Entry<Kind>) -> (u64, u64, Option<u64>) {
    let Sizes { before, after, committed } = entry.sizes.unwrap();
    (before.bytes >> 10, after.bytes >> 10, committed.map(|size| size.bytes >> 10))
}

const LEGACY: &str = "\
CommandLine flags: -XX:+PrintGC
0.699: [GC pause (System.gc()) (young) (initial-mark) 4772K->4541K(128M), 0.0075000 secs]
0.707: [GC concurrent-mark-start]
0.708: [GC pause (G1 Evacuation Pause) (young)0.709: [GC concurrent-mark-end, 0.0051876 secs]
-- 20M->4566K(128M), 0.0012692 secs]
0.712: [GC remark, 0.0106220 secs]
0.723: [GC cleanup 4541K->4541K(128M), 0.0003470 secs]
0.775: [GC pause (G1 Evacuation Pause) (mixed) 20M->1699K(128M), 0.0171683 secs]
0.815: [GC (Allocation Failure)  13184K->262K(129472K), 0.0009203 secs]
0.836: [GC (CMS Initial Mark)  318K(129472K), 0.0004533 secs]
0.917: [Full GC (System.gc())  526K->0B(129472K), 0.0014474 secs]
";

const G1: &str = "\
[0.1s][info][gc,start] GC(1) Pause Young (Concurrent Start) (System.gc())
[0.1s][info][gc] GC(1) Pause Young (Concurrent Start) (System.gc()) 5M->4M(128M) 0.758ms
[0.1s][info][gc] GC(2) Concurrent Mark Cycle
[0.1s][info][gc] GC(2) Pause Remark 5M->5M(128M) 0.489ms
[0.1s][info][gc] GC(2) Pause Cleanup 5M->5M(128M) 0.036ms
[0.1s][info][gc] GC(2) Concurrent Mark Cycle 44.555ms
[0.1s][info][gc] GC(3) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 21M->5M(128M) 0.654ms
[0.1s][info][gc] GC(4) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure) 2M->2M(8M) 1.8ms
";

const Z: &str = "\
[gc       ] GC(0) Major Collection (System.gc())
[gc,phases] GC(0) Y: Pause Mark Start (Major) 0.028ms
[gc,phases] GC(0) Y: Young Generation 16M(25%)->24M(38%) 0.076s
[gc,phases] GC(0) O: Pause Mark End 0.021ms
[gc       ] GC(0) Major Collection (System.gc()) 16M(25%)->24M(38%) 0.085s
[gc       ] GC(1) Minor Collection (Allocation Rate) 16M(25%)->2M(3%) 0.005s
[gc       ] GC(2) Garbage Collection (Warmup) Aborted
";

const SHENANDOAH: &str = "\
[gc] Trigger: Explicit GC request (System.gc())
[gc] GC(1) Pause Init Mark (unload classes) 0.008ms
[gc] GC(1) Concurrent cleanup 7M->2M(64M) 0.012ms
[gc] GC(1) Concurrent cleanup 3M->1M(64M) 0.011ms
[gc] Trigger: Handle Allocation Failure
[gc] GC(2) Pause Degenerated GC (Outside of Cycle) 60M->2M(64M) 10.100ms
";

#[test]
fn reads_the_format_of_8() {
    let log = Log::parse(LEGACY).unwrap();
    assert_eq!(log.kinds(), [Young, Young, Remark, Cleanup, Mixed, Young, Phase, Full]);
    assert_eq!(causes(&log.pauses[..3]), ["System.gc()", "G1 Evacuation Pause", "-"]);
    assert_eq!(log.pauses[0].milliseconds, Some(7.5));
    assert_eq!(kibibytes(&log.pauses[1]), (20 << 10, 4566, Some(128 << 10)));
    assert_eq!(log.pauses[7].sizes.unwrap().before.range(), 526 << 10..527 << 10);
    assert_eq!(log.cycles.len(), 1);
}

#[test]
fn reads_g1() {
    let log = Log::parse(G1).unwrap();
    assert_eq!(log.kinds(), [Young, Remark, Cleanup, Young, Mixed]);
    let evacuation = "G1 Evacuation Pause";
    assert_eq!(causes(&log.pauses), ["System.gc()", "-", "-", evacuation, evacuation]);
    assert_eq!(kibibytes(&log.pauses[0]), (5 << 10, 4 << 10, Some(128 << 10)));
    assert_eq!(log.cycles.len(), 1);
}

#[test]
fn takes_a_full_pause_out_of_a_young_one() {
    let log = Log::parse(
        "[gc] GC(6) Pause Full (Allocation Failure) 6M->2M(115M) 10.000ms\n\
         [gc] GC(5) Pause Young (Allocation Failure) 9M->2M(115M) 14.000ms\n",
    )
    .unwrap();
    assert_eq!(log.kinds(), [Young, Full]);
    assert_eq!(kibibytes(&log.pauses[0]), (9 << 10, 6 << 10, None));
    assert_eq!(log.pauses[0].milliseconds, Some(4.0));
}

#[test]
fn reads_zgc() {
    let log = Log::parse(Z).unwrap();
    assert_eq!(log.kinds(), [Phase, Phase]);
    assert_eq!(causes(&log.cycles), ["System.gc()", "Allocation Rate"]);
    assert_eq!([log.cycles[0].kind, log.cycles[1].kind], [Cycle::Major, Cycle::Minor]);
    assert_eq!(kibibytes(&log.cycles[0]), (16 << 10, 24 << 10, None));
}

#[test]
fn reads_shenandoah() {
    let log = Log::parse(SHENANDOAH).unwrap();
    assert_eq!(log.kinds(), [Phase, Degenerated]);
    assert_eq!(causes(&log.pauses), ["-", "Handle Allocation Failure"]);
    assert_eq!(causes(&log.cycles), ["System.gc()"]);
    assert_eq!(kibibytes(&log.cycles[0]), (7 << 10, 1 << 10, Some(64 << 10)));
}

#[test]
fn a_log_that_breaks_off_keeps_its_earlier_pauses() {
    for text in [LEGACY, G1, Z, SHENANDOAH] {
        let whole = Log::parse(text).unwrap().pauses;
        for end in 0..text.len() {
            let pauses = Log::parse(&text[..end]).unwrap().pauses;
            assert!(whole.starts_with(&pauses), "{}", &text[..end]);
        }
    }
}

#[test]
fn reads_shenandoah_of_28() {
    let log = Log::parse(
        "[gc] Trigger (Global): GC Request (System.gc())\n\
         [gc,phases] GC(0) Concurrent cleanup (Global) 0.012ms\n\
         [gc       ] GC(0) Pause Final Roots (Global) 0.004ms\n\
         [gc,phases] GC(0) Concurrent cleanup (Global) 0.007ms\n\
         [gc       ] GC(0) Concurrent GC (Global) 9M->1M(10M) 22.218ms\n\
         [gc       ] Concurrent uncommit 2048K (8192K) 0.326ms\n",
    )
    .unwrap();
    assert_eq!(causes(&log.cycles), ["System.gc()"]);
    assert_eq!(kibibytes(&log.cycles[0]), (9 << 10, 1 << 10, Some(10 << 10)));
}

#[test]
fn a_reworded_line_is_a_fault_of_the_harness() {
    for line in [
        "[gc] GC(1) Pause Minor (Allocation Failure) 5M->4M(128M) 0.758ms",
        "[gc] GC(1) Young Collection (Allocation Failure) 5M->4M(128M) 0.758ms",
        "[gc] GC(1) Stop for Remark 0.489ms",
        "[gc] GC(1) Pause Young (Allocation Failure) 5MiB->4MiB(128MiB) 0.758ms",
        "[gc] GC(1) Pause Young (Allocation Failure) 5M->4M(128M) 758us",
        "[gc] GC(1) Pause Full 5M->4M(128M) 0.758ms",
        "[gc] GC#1 Pause Young (Allocation Failure) 5M->4M(128M) 0.758ms",
        "[gc] GC(0) Major Collection (System.gc()) 16M->24M 0.085s",
        "[gc,phases] GC(0) Y: Mark Start Pause 0.028ms",
        "0.815: [GC (Allocation Failure) [PSYoungGen: 9K->2K(12K)] 9K->2K(40K), 0.1 secs] [Times]",
    ] {
        let failure = Log::parse(&format!("{G1}{line}\n")).unwrap_err();
        assert_eq!(failure.kind, FailureKind::Harness);
        assert!(failure.message.contains(line), "{}", failure.message);
    }
}

#[test]
fn a_log_without_what_the_guest_caused_is_a_fault_of_the_harness() {
    let log = Log::parse(&SHENANDOAH.replace("request (System.gc())", "wish")).unwrap();
    let is_shown = log.cycles.iter().any(|cycle| cycle.has_cause("System.gc()"));
    let failure = log.require(is_shown, "the request").unwrap_err();
    assert_eq!(failure.kind, FailureKind::Harness);
    assert!(failure.message.contains("Concurrent cleanup for Explicit GC wish"));
}

// What OpenJ9 0.60 wrote, without the settings and most collections.
const GENCON: &str = include_str!("recorded/gencon.xml");
const METRONOME: &str = include_str!("recorded/metronome.xml");

#[test]
fn openj9_logs_each_pause_with_exact_sizes() {
    let log = Log::parse(GENCON).unwrap();
    assert_eq!(log.kinds(), [Young, Full]);
    assert_eq!(causes(&log.pauses), ["Allocation Failure", "System.gc()"]);
    let Sizes { before, after, committed } = log.pauses[0].sizes.unwrap();
    let total = 67_108_864;
    assert_eq!([before.bytes, after.bytes], [total - 50_107_664, total - 58_036_208]);
    assert_eq!((committed.unwrap().bytes, log.pauses[0].milliseconds), (total, Some(5.98)));
    let so_far = &GENCON[..GENCON.find("<sys-start").unwrap()];
    assert_eq!(Log::parse(so_far).unwrap().kinds(), [Young]);
    let unknown = Log::parse(&GENCON.replace("scavenge", "sweep up")).unwrap_err();
    assert_eq!(unknown.kind, FailureKind::Harness);
}

#[test]
fn metronome_logs_cycles() {
    let log = Log::parse(METRONOME).unwrap();
    assert_eq!(
        (log.kinds(), causes(&log.cycles)),
        (vec![], vec!["-", "System.gc()", "System.gc()"])
    );
    assert_eq!(log.cycles[1].sizes.unwrap().before.bytes, (128 << 20) - 103_687_151);
}
