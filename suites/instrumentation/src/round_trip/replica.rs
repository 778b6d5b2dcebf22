//! One launch holds several copies of the corpus, each in a package of its own.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Replica {
    /// As long as the corpus's own. The guest runs the code first if it ends in "warm".
    pub package: &'static str,
    pub in_boot_loader: bool,
}

impl Replica {
    /// It is only loaded, in the version that the others are to end with.
    pub const PRISTINE: Self = Self { package: "pristine", in_boot_loader: false };
    pub const APPLICATION_COLD: Self = Self { package: "app_cold", in_boot_loader: false };
    pub const APPLICATION_WARM: Self = Self { package: "app_warm", in_boot_loader: false };
    pub const BOOT_COLD: Self = Self { package: "bootcold", in_boot_loader: true };
    pub const BOOT_WARM: Self = Self { package: "bootwarm", in_boot_loader: true };
}
