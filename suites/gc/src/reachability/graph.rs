//! A seeded object graph, against a model of it that no collector touches.

use super::critical::Critical;
use super::{call, hotspot_modes, is_a_mode_of_its_own, provoke, small_heap};
use crate::compiled;
use agent::{Jni, Primitive};
use jvm_conform_case::prelude::*;
use std::collections::{HashMap, HashSet};

const MONITORS: &str = "reachability/Monitors";
const ROOTS: usize = 256;
const EDGES: usize = 4;
const STEPS_PER_ROUND: usize = 1500;
/// More than a thread's lock stack holds.
const LOCKED: i32 = 12;
const NO_NODE: i32 = -1;

struct Model {
    seed: u64,
    roots: Vec<i32>,
    edges: Vec<[i32; EDGES]>,
    hashes: HashMap<i32, i32>,
}

impl Model {
    fn new() -> Self {
        let roots = (0..).take(ROOTS).collect();
        Self { seed: 7, roots, edges: vec![[NO_NODE; EDGES]; ROOTS], hashes: HashMap::new() }
    }

    /// Knuth's linear congruential generator, whose high bits are the good ones.
    fn random_below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) as usize % bound
    }

    /// Takes a random step, and returns it as `Graph.apply` reads it.
    fn step(&mut self) -> [i32; 5] {
        let step = [EDGES, ROOTS, ROOTS, EDGES, ROOTS].map(|bound| self.random_below(bound));
        let [own_edge, target, source, source_edge, replaced] = step;
        let node = self.edges.len();
        self.edges.push([NO_NODE; EDGES]);
        self.edges[node][own_edge] = self.roots[target];
        self.edges[self.roots[source] as usize][source_edge] = node as i32;
        self.roots[replaced] = node as i32;
        step.map(|number| number as i32)
    }

    /// Breadth first.
    fn reachable(&self) -> Vec<i32> {
        let mut seen: HashSet<i32> = self.roots.iter().copied().chain([NO_NODE]).collect();
        let (mut nodes, mut next) = (self.roots.clone(), 0);
        while let Some(&node) = nodes.get(next) {
            nodes.extend(self.edges[node as usize].into_iter().filter(|edge| seen.insert(*edge)));
            next += 1;
        }
        nodes
    }

    /// Compares the guest's graph, of whose nodes `hashed` in four have their hashes taken.
    fn check(&mut self, vm: &Vm, hashed: i32, when: &str) -> Outcome {
        let (rows, nodes) = (vm.call::<Vec<i32>>("describe", hashed)?, self.reachable());
        check_eq!(rows.len() / (3 + EDGES), nodes.len(), "the number of nodes {when}");
        for (row, node) in rows.chunks(3 + EDGES).zip(nodes) {
            check_eq!(row[0], node, "a node's number {when}");
            check_eq!(row[2], node * (node % 13), "the payload of node {node} {when}");
            check_eq!(row[3..], self.edges[node as usize], "the edges of node {node} {when}");
            if node % 4 < hashed {
                let first = *self.hashes.entry(node).or_insert(row[1]);
                check_eq!(row[1], first, "the identity hash of node {node} {when}");
            }
        }
        Ok(())
    }
}

/// Where the payloads of the roots lie.
fn addresses(vm: &Vm) -> Outcome<Vec<usize>> {
    let jni = Jni::current()?;
    // SAFETY: each payload is an `int[]`.
    let address = |payload| unsafe { Critical::enter(jni, payload) }.elements.addr();
    Ok(vm.call::<Vec<Object>>("payloadsOfRoots", ())?.iter().map(address).collect())
}

fn addresses_are_real() -> Outcome<bool> {
    let (jni, array) = (Jni::current()?, i32::new_array(&[0])?);
    // SAFETY: it is an `int[]`.
    let region = unsafe { Critical::enter(jni, &array) };
    Ok(region.is_in_place(jni))
}

fn check_graph_across_moves(vm: &Vm) -> Outcome {
    if !addresses_are_real()? {
        skip!("JNI hands out copies of arrays, so nothing could prove a move");
    }
    check_graph(vm, true)
}

fn check_graph(vm: &Vm, proves_moves: bool) -> Outcome {
    /// ZGC and Shenandoah choose what to move, so they get further rounds until they have.
    const MOST_ROUNDS: usize = 20;
    let mut model = Model::new();
    vm.run("createRoots", ROOTS as i32)?;
    call::<()>(MONITORS, "hold", (&vm.call::<Object>("roots", ())?, LOCKED))?;
    let mut rounds_with_moves = 0;
    for (round, step) in ["Young", "Full"].into_iter().cycle().take(MOST_ROUNDS).enumerate() {
        let steps: Vec<i32> = (0..STEPS_PER_ROUND).flat_map(|_| model.step()).collect();
        vm.run("apply", &steps[..])?;
        // Some nodes get their hash when new, some after moves or while locked, and some never.
        let hashed = (round as i32 + 1).min(3);
        model.check(vm, hashed, &format!("before round {round}"))?;
        let before = addresses(vm)?;
        provoke(step)?;
        rounds_with_moves += usize::from(addresses(vm)? != before);
        model.check(vm, hashed, &format!("after {step} in round {round}"))?;
        if round >= 3 && (rounds_with_moves >= 2 || !proves_moves) {
            break;
        }
    }
    let outcome = call::<Vec<i32>>(MONITORS, "release", ())?;
    check_eq!(outcome[0], LOCKED, "the number of monitors still held");
    check_eq!(outcome[1..], [1, 1], "the turns of the contender and the waiter");
    if proves_moves && rounds_with_moves < 2 {
        return Err(Failure::harness(format!(
            "only {rounds_with_moves} collections moved objects"
        )));
    }
    Ok(())
}

/// Young and full collections move a graph that changes between them, and leave its shape, its
/// contents, its identity hashes and its monitors as they were. References are 64 bits wide here,
/// and C2 compiles the stores.
#[jvm_test(
    requires = ["flag.UseCompressedOops", is_a_mode_of_its_own(gc)],
    guest = "reachability.Graph",
    flags = ["-XX:-UseCompressedOops", small_heap(gc)],
    capabilities = [can_generate_compiled_method_load_events],
    each(gc = hotspot_modes(), tier = [C2]),
    covers = ["System.identityHashCode", "Thread.holdsLock", "UseCompressedOops"],
)]
fn survives_moves(vm: &Vm, gc: Collector, tier: Tier) -> Outcome {
    check_graph_across_moves(vm)?;
    compiled::require_code(vm, tier, "link")
}

/// The graph also survives its moves with compressed references, which ZGC does not have.
#[jvm_test(
    requires = "flag.UseCompressedOops",
    guest = "reachability.Graph",
    flags = ["-XX:+UseCompressedOops", small_heap(gc)],
    each(gc = [Serial, Parallel, G1, Shenandoah]),
    covers = ["System.identityHashCode", "Thread.holdsLock", "UseCompressedOops"],
)]
fn survives_moves_with_compressed_oops(vm: &Vm, gc: Collector) -> Outcome {
    check_graph_across_moves(vm)
}

/// The graph also survives its moves where class, hash, lock and forwarding share one header word.
#[jvm_test(
    requires = "jdk >= 25 & flag.UseCompactObjectHeaders",
    guest = "reachability.Graph",
    flags = ["-XX:+UseCompactObjectHeaders", small_heap(gc)],
    each(gc = [Parallel, G1]),
    covers = ["System.identityHashCode", "Thread.holdsLock", "UseCompactObjectHeaders"],
)]
fn survives_moves_with_compact_headers(vm: &Vm, gc: Collector) -> Outcome {
    check_graph_across_moves(vm)
}

/// Where compact headers are the default, the graph also survives its moves with the longer ones.
#[jvm_test(
    requires = "jdk >= 27 & flag.UseCompactObjectHeaders",
    guest = "reachability.Graph",
    flags = ["-XX:-UseCompactObjectHeaders", small_heap(gc)],
    each(gc = [Parallel, G1]),
    covers = ["System.identityHashCode", "Thread.holdsLock", "UseCompactObjectHeaders"],
)]
fn survives_moves_with_long_headers(vm: &Vm, gc: Collector) -> Outcome {
    check_graph_across_moves(vm)
}

/// The graph also survives the collections of each of OpenJ9's policies, which here compact the heap
/// wherever they can. Metronome never moves an object, and JNI does not show Balanced's moves.
#[jvm_test(
    guest = "reachability.Graph",
    flags = ["-Xcompactgc", small_heap(gc)],
    capabilities = [can_generate_compiled_method_load_events],
    each(gc = Collector::OPENJ9_RECLAIMING, tier = [Interpreted, J9Jit]),
    covers = ["System.identityHashCode", "Thread.holdsLock"],
)]
fn survives_each_policy(vm: &Vm, gc: Collector, tier: Tier) -> Outcome {
    match gc {
        Collector::Metronome | Collector::Balanced => check_graph(vm, false)?,
        _ => check_graph_across_moves(vm)?,
    }
    compiled::require_code(vm, tier, "link")
}
