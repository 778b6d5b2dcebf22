//! Takes the secrets out of results.
//!
//! A result is masked when it is made and when it is read from a file, so reporters need not care.

use crate::CaseResult;
use jvm_conform_jdk::secrets::Secrets;

impl CaseResult {
    /// Leaves alone what identifies the case and the JDK.
    pub fn mask(&mut self, secrets: &Secrets) {
        let CaseResult { reason, cause, diff, findings, stack, observed, rerun, .. } = self;
        secrets.mask_each([reason].into_iter().chain(cause).chain(diff).chain(rerun));
        secrets.mask_each(findings.iter_mut().chain(stack).chain(observed.values_mut()));
        for launch in &mut self.launches {
            if let Some(command) = &mut launch.command {
                let values = command.environment.iter_mut().map(|(_, value)| value);
                secrets.mask_each(command.argv.iter_mut().chain(values));
            }
            secrets.mask_each(&mut launch.argv);
            secrets.mask_each(launch.rerun.iter_mut().chain(&mut launch.output));
        }
    }
}
