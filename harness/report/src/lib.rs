//! Shows results in a terminal, and as JUnit XML, TAP and HTML. Reporters only read results; they
//! decide nothing.

mod agent_check;
mod crash;
mod defects;
mod differences;
mod document;
pub mod guard;
mod html;
mod hunt;
mod junit;
pub mod markdown;
mod naming;
mod progress;
pub mod specifications;
mod summary;
mod tap;
mod upgrade;

pub use agent_check::{AgentText, faults_on};
pub use crash::CrashAnswer;
pub use defects::{Answer, DefectText};
pub use differences::{ComparisonText, difference};
pub use document::Document;
pub use html::{write_html, write_html_comparing};
pub use hunt::HuntProgress;
pub use junit::write_junit;
pub use progress::Progress;
pub use summary::{counted, summary};
pub use tap::write_tap;
pub use upgrade::UpgradeText;
