use std::time::Duration;

use cunning_attach::Trace;
use cunning_core::{BrainElement, HostDeclaration, Problem, Problems, Seed, Source};

use crate::{Body, Kind};

/// One of the five engines, set up for a kind. Only this crate implements it.
pub trait Engine: Send + Sync + Sized + 'static {
    /// Whose brain it is.
    type Kind: Kind;
    /// What [`Brain::tell`](crate::Brain::tell) takes.
    type News: Send + Sync;
    /// A file, ready to run.
    type Compiled: Send + Sync;
    /// One brain's state.
    type Mind: Send + Sync;
    /// Working memory that a thread's brains share.
    #[doc(hidden)]
    type Scratch: Default + Send;

    /// With its parts and its warnings.
    #[doc(hidden)]
    fn compile(&self, source: &Source)
    -> Result<(Self::Compiled, Vec<BrainElement>, Vec<Problem>), Problems>;

    #[doc(hidden)]
    fn offers(&self) -> Vec<HostDeclaration> {
        Vec::new()
    }

    #[doc(hidden)]
    fn start(
        &self,
        compiled: &Self::Compiled,
        seed: Seed,
        turn: &mut Turn<'_, Self>,
    ) -> Result<Self::Mind, Problem>;

    /// Moves a mind from one version of its file to the next.
    #[doc(hidden)]
    fn adopt(
        &self,
        from: &Self::Compiled,
        to: &Self::Compiled,
        mind: &mut Self::Mind,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem>;

    #[doc(hidden)]
    fn think(
        &self,
        compiled: &Self::Compiled,
        mind: &mut Self::Mind,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem>;
}

/// One brain's turn.
pub struct Turn<'a, E: Engine> {
    pub(crate) body: Body<'a, E::Kind>,
    /// Since its last.
    pub(crate) elapsed: Duration,
    pub(crate) news: Vec<E::News>,
    pub(crate) scratch: &'a mut E::Scratch,
    /// Set while the studio watches it.
    pub(crate) trace: Option<Trace<'a>>,
    /// What went wrong without stopping it.
    pub(crate) warnings: Vec<Problem>,
}
