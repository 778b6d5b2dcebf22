//! `jvm-conform scan`, with JarScan's options.

mod formats;
mod listener;

use anyhow::{Context, Result, ensure};
use formats::Format;
use jvm_conform_classfile::Opcode;
use jvm_conform_classfile::modes::*;
use listener::Stderr;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// A sequence costs time and memory by its length, at each instruction.
const MAX_SEQUENCE: usize = 64;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
#[value(rename_all = "camelCase")]
enum ModeName {
    /// Allocating instructions by type [--limit per opcode]
    AllocationCount,
    /// Methods of at least --limit bytes
    MaxMethodSize,
    /// Sequences of --length instructions
    SequenceCount,
    /// Calls by method [--limit per opcode]
    InvokeCount,
    /// What follows each instruction [--limit per opcode]
    NextInstructionFreq,
    /// Instructions [--limit]
    InstructionCount,
    /// Where --sequence occurs
    SequenceSearch,
    /// Methods by size
    MethodSizeHisto,
    /// Methods of exactly --length bytes
    MethodLength,
}

#[derive(clap::Args)]
pub struct Scan {
    /// What to count
    #[arg(long, ignore_case = true)]
    mode: ModeName,
    /// How many rows to keep, where 0 keeps all; for maxMethodSize, the minimum size
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// For sequenceCount and methodLength
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    /// For sequenceSearch, such as new,dup
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    sequence: Option<Vec<Opcode>>,
    /// Count only classes whose names start with one of these
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    packages: Vec<String>,
    /// Take this release's classes from multi-release jars [default: the base classes]
    #[arg(long, value_name = "N")]
    release: Option<u32>,
    #[arg(long, default_value = "csv")]
    format: Format,
    /// Name each class on stderr
    #[arg(long)]
    verbose: bool,
    /// Jars, wars, jmods, class folders and class files
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
}

impl Scan {
    pub fn execute(self) -> Result<ExitCode> {
        self.check_options()?;
        for input in &self.inputs {
            let found =
                input.metadata().with_context(|| format!("cannot read {}", input.display()))?;
            ensure!(
                found.is_file() || found.is_dir(),
                "{} is neither a file nor a folder",
                input.display()
            );
        }
        let listener = Stderr::new(self.verbose);
        let table = self.count(&listener);
        let damaged = listener.finish();
        let mut out = BufWriter::new(std::io::stdout().lock());
        match self.format.write(&table, &mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(error).context("cannot write the rows")
            }
            _ => Ok(u8::from(damaged).into()),
        }
    }

    /// Each mode takes one option at most, and some need theirs.
    fn check_options(&self) -> Result<()> {
        use ModeName::*;
        let (takes, needs) = match self.mode {
            AllocationCount | InvokeCount | NextInstructionFreq | InstructionCount => {
                ("--limit", None)
            }
            MaxMethodSize => ("--limit", Some(usize::MAX)),
            MethodLength => ("--length", Some(usize::MAX)),
            SequenceCount => ("--length", Some(MAX_SEQUENCE)),
            SequenceSearch => ("--sequence", Some(MAX_SEQUENCE)),
            MethodSizeHisto => ("", None),
        };
        let given = [
            ("--limit", self.limit),
            ("--length", self.length),
            ("--sequence", self.sequence.as_ref().map(Vec::len)),
        ];
        for (option, value) in given {
            ensure!(option == takes || value.is_none(), "this mode takes no {option}");
            if let Some(most) = needs.filter(|_| option == takes) {
                ensure!(value > Some(0), "this mode needs {option}, and not 0");
                ensure!(value <= Some(most), "{option} is past the limit of {most} instructions");
            }
        }
        Ok(())
    }

    fn count(&self, listener: &Stderr) -> Table {
        let mut scan = jvm_conform_classfile::Scan::default();
        scan.inputs.clone_from(&self.inputs);
        let prefixes =
            self.packages.iter().map(|prefix| prefix.trim()).filter(|prefix| !prefix.is_empty());
        scan.packages = prefixes.map(|prefix| prefix.replace('*', "")).collect();
        scan.release = self.release;
        let (limit, length) = (self.limit.unwrap_or(0), self.length.unwrap_or(0));
        match self.mode {
            ModeName::AllocationCount => scan.run(&AllocationCount { limit }, listener),
            ModeName::MaxMethodSize => scan.run(&MaxMethodSize { limit: limit as u64 }, listener),
            ModeName::SequenceCount => scan.run(&SequenceCount { length }, listener),
            ModeName::InvokeCount => scan.run(&InvokeCount { limit }, listener),
            ModeName::NextInstructionFreq => scan.run(&NextInstructionFreq { limit }, listener),
            ModeName::InstructionCount => scan.run(&InstructionCount { limit }, listener),
            ModeName::SequenceSearch => scan.run(
                &SequenceSearch { sequence: self.sequence.clone().unwrap_or_default() },
                listener,
            ),
            ModeName::MethodSizeHisto => scan.run(&MethodSizeHisto, listener),
            ModeName::MethodLength => scan.run(&MethodLength { length: length as u64 }, listener),
        }
    }
}
