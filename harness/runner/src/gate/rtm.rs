//! Chooses what executes transactions.

use super::cpu;
use jvm_conform_results::Tsx;

/// The user's choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RtmMode {
    /// Hardware where cpuid offers it and the case can do with it, else software.
    #[default]
    Auto,
    /// Only the CPU's own TSX. Without it, the cases that need RTM are skipped.
    Hardware,
    /// Always software TSX, even on a CPU that has TSX.
    Software,
    /// Neither, so that the cases that need RTM are skipped.
    Off,
}

impl RtmMode {
    /// Each value of `--rtm`, with its mode.
    pub const NAMES: [(&str, Self); 4] = [
        ("auto", Self::Auto),
        ("hardware", Self::Hardware),
        ("software", Self::Software),
        ("off", Self::Off),
    ];

    /// What this mode takes on this machine, or why there is nothing.
    pub fn tsx(self) -> Result<Tsx, String> {
        self.choose(cpu::lacks_rtm(), || jvm_conform_tsx::launcher::prefix().err())
    }

    /// The same for a case that only software TSX can serve.
    pub(super) fn software_tsx(self) -> Result<Tsx, String> {
        match self {
            Self::Hardware => Err("--rtm hardware rules it out".to_owned()),
            Self::Auto => Self::Software.tsx(),
            _ => self.tsx(),
        }
    }

    fn choose(
        self,
        no_hardware: Option<&str>,
        no_software: impl FnOnce() -> Option<&'static str>,
    ) -> Result<Tsx, String> {
        match (self, no_hardware) {
            (Self::Off, _) => Err("--rtm off rules it out".to_owned()),
            (Self::Auto | Self::Hardware, None) => Ok(Tsx::Hardware),
            (Self::Hardware, Some(why)) => {
                Err(format!("{why}, and --rtm hardware rules out software TSX"))
            }
            _ => no_software()
                .map_or(Ok(Tsx::Software), |why| Err(format!("no software TSX: {why}"))),
        }
    }
}

#[test]
fn auto_prefers_hardware_and_the_other_modes_force() {
    let (none, refused) = (Some("no TSX"), || Some("ptrace is refused"));
    assert_eq!(RtmMode::Auto.choose(None, refused), Ok(Tsx::Hardware));
    assert_eq!(RtmMode::Auto.choose(none, || None), Ok(Tsx::Software));
    assert_eq!(RtmMode::Software.choose(None, || None), Ok(Tsx::Software));
    assert!(RtmMode::Auto.choose(none, refused).unwrap_err().contains("ptrace is refused"));
    assert!(RtmMode::Hardware.choose(none, || None).unwrap_err().contains("no TSX"));
    assert!(RtmMode::Off.choose(None, || None).is_err());
}
