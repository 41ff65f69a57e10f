use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{
    AgentId, AgentInfo, BrainSpec, Checksum, Files, GameInfo, Incident, Journal, Limit, Mind, Outcome, Seat,
    Setup,
};
use crate::{BrainElement, HostDeclaration, Problem, Problems, Reading, Seed, Source, Ticks};

/// A game's rules and its state. It knows no brain, no wall clock and no randomness but its seed's.
pub trait Game: Clone + Send + Serialize + DeserializeOwned + 'static {
    /// What a person in one seat could know.
    type View<'a>;
    /// What a seat does in one step. Replays store it by position, not by name: a later release may
    /// add variants at the end of an enum, and change nothing else.
    type Action: Clone + PartialEq + Send + Serialize + DeserializeOwned;
    /// What the studio's page draws.
    type Scene: Serialize;

    /// The keys of its rules file that only [`Game::start`] heeds. `*` stands for any one name.
    const RULES_READ_AT_START: &'static [&'static str] = &[];

    /// The rule values that a reload accepts, but that wait for the next round of a match.
    const RULES_READ_EACH_ROUND: &'static [&'static str] = &[];

    /// The state before the first step. The files that it opens become part of the replay.
    fn start(setup: &mut Setup) -> Result<Self, Problems>;

    /// Takes up changed files between steps. It is called on a copy, which an error discards.
    fn reload(&mut self, setup: &mut Setup) -> Result<(), Problems>;

    /// Refuses mistakes in a new match's set-up, or in a reload, that [`Game::start`] must let pass because
    /// stored matches may have them.
    fn validate(_setup: &mut Setup) -> Result<(), Problems> {
        Ok(())
    }

    /// Turns the bytes of a saved match of format 1 or 2, which start with the game's state, into today's layout.
    fn migrate(saved: &[u8]) -> Result<Vec<u8>, Problem> {
        Ok(saved.to_vec())
    }

    /// For a file that a reload leaves unused, when an edit of it does take effect, such as "in the next match".
    fn takes_effect(_file: &str) -> Option<&'static str> {
        None
    }

    /// Whether the coming step wants an action from this seat.
    fn must_act(&self, seat: Seat) -> bool;

    /// All that a brain in this seat is given.
    fn view(&self, seat: Seat) -> Self::View<'_>;

    /// Refuses an illegal action, with the reason. Brains, people and replays all pass through it.
    fn check(&self, seat: Seat, action: &Self::Action) -> Result<(), String>;

    /// Whether an action answers a question that has passed. The studio drops a person's late action without a message.
    fn is_late(&self, _seat: Seat, _action: &Self::Action) -> bool {
        false
    }

    /// Plays one tick. A seat's action is `None` if it was not asked for or was refused; the game must
    /// go on regardless. Rules that host an engine explain themselves in the journal.
    fn step(&mut self, actions: &[Option<Self::Action>], journal: &mut Journal);

    /// What a person does on a tick for which they sent nothing, given the last thing that they sent.
    /// `None` makes the match wait for them.
    fn without_input(&self, seat: Seat, last: Option<&Self::Action>) -> Option<Self::Action>;

    /// Game time so far. A step that only answers a prompt need not add to it.
    fn seconds(&self) -> f64;

    /// The step at which a headless match is stopped.
    fn tick_limit(&self) -> Ticks;

    /// Whether the rules have ended the match.
    fn is_over(&self) -> bool;

    /// The result, were the match to stop now.
    fn outcome(&self) -> Outcome;

    /// The values of [`GameInfo::measures`].
    fn measures(&self) -> Vec<f64> {
        Vec::new()
    }

    /// The measures as they stand for whoever has this seat. One that is about a single player is given for that seat,
    /// or is `None` if it has no meaning there.
    fn measures_for(&self, _seat: Seat) -> Vec<Option<f64>> {
        self.measures().into_iter().map(Some).collect()
    }

    /// What it left out of its files because it could not use it.
    fn warnings(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// The agents that are in the game now.
    fn agents(&self) -> Vec<AgentInfo>;

    /// Adds the state that matters to a checksum. Replays store the result, so what is added may change
    /// only with the rules version.
    fn checksum(&self, sum: &mut Checksum);

    /// The picture for a person in a seat, or for a spectator, who sees everything.
    fn scene(&self, viewer: Option<Seat>) -> Self::Scene;

    /// What the page draws that changes only with a reload, such as a level's walls.
    fn scenery(&self) -> Option<serde_json::Value> {
        None
    }

    /// The mind of an agent that the rules themselves run.
    fn mind(&self, _agent: AgentId) -> Option<Mind> {
        None
    }

    /// The parts of the files that the rules themselves run.
    fn parts(&self) -> Vec<BrainElement> {
        Vec::new()
    }

    /// What happened in the last step that is worth a mark on a timeline.
    fn incidents(&self) -> Vec<Incident> {
        Vec::new()
    }

    /// A view as numbers, for learners. A seat always gets the same count of them.
    fn observe(view: &Self::View<'_>) -> Vec<f32>;

    /// The legal actions as numbers. An action is one choice from each list, and `true` marks the
    /// choices that are legal now. A seat's lists always have the same lengths.
    fn choices(view: &Self::View<'_>) -> Vec<Vec<bool>>;

    /// The action that one choice from each list stands for. The choices are in range, but may be illegal.
    fn action(view: &Self::View<'_>, chosen: &[usize]) -> Self::Action;
}

/// Turns one seat's views into its actions.
pub trait Brain<G: Game>: Send {
    /// Decides one step. Whether the journal is watching must make no difference to the result.
    fn act(&mut self, view: &G::View<'_>, journal: &mut Journal) -> G::Action;

    /// Takes up changed files and rules, keeping whatever state still fits. It is called on a copy,
    /// which an error discards.
    fn reload(&mut self, _view: &G::View<'_>, _files: &mut Files) -> Result<(), Problems> {
        Ok(())
    }

    /// What the studio shows of one of its agents.
    fn mind(&self, _agent: AgentId) -> Option<Mind> {
        None
    }

    /// A few words on what one of its agents is about, for a timeline. It is asked after each choice.
    fn doing(&self, _agent: AgentId) -> Option<String> {
        None
    }

    /// What one of its agents can tell from this view and from its memory.
    fn knows(&self, _view: &G::View<'_>, _agent: AgentId) -> Vec<Reading> {
        Vec::new()
    }

    /// The parts of its files.
    fn parts(&self) -> Vec<BrainElement> {
        Vec::new()
    }

    /// A copy that goes on exactly as this one would.
    fn duplicate(&self) -> Box<dyn Brain<G>>;

    /// Its state in mid-match; see [`encode`](super::encode).
    fn save(&self) -> Vec<u8>;

    /// Takes up a saved state. The brain is new, and was made from the same files as the saved one.
    fn restore(&mut self, view: &G::View<'_>, saved: &[u8]) -> Result<(), Problems>;

    /// Turns the state that a saved match of format 1 or 2 holds into what [`Brain::restore`] reads.
    fn migrate(&self, saved: Vec<u8>) -> Result<Vec<u8>, Problem> {
        Ok(saved)
    }

    /// Shows a learner how the match ended.
    fn finish(&mut self, _view: &G::View<'_>) {}

    /// What a learner takes to its next match, as [`Seating::memory`]. `None` if it does not learn.
    fn memory(&self) -> Option<Vec<u8>> {
        None
    }
}

/// All that a new brain is given, beside its first view.
#[non_exhaustive]
pub struct Seating<'a> {
    /// The seat that it takes.
    pub seat: Seat,
    /// Which brain, with its options checked.
    pub spec: &'a BrainSpec,
    /// The seat's own; derive one from it for each agent.
    pub seed: Seed,
    /// What it learnt in earlier matches of a series; `None` to start from what it ships with.
    pub memory: Option<&'a [u8]>,
    /// Where its files come from. Those that it opens become part of the replay.
    pub files: &'a mut Files,
}

/// A game together with its description and its brains.
pub trait Playable: Game {
    /// Its description.
    const INFO: &'static GameInfo;

    /// The rule values that balancing varies unless it is told others, each as `key=low..high`.
    const TUNABLE: &'static [&'static str] = &[];

    /// What `calibrate --curve` wrote for its adaptive opponent, if it has one.
    const CURVE: Option<&'static str> = None;

    /// The ranges of the numbers in its rules file.
    const LIMITS: &'static [Limit] = &[];

    /// Makes one of the brains in [`GameInfo::brains`].
    fn brain(view: &Self::View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Self>>, Problems>;

    /// How many seats are filled when fewer are named.
    fn usual_seats(_setup: &mut Setup) -> Result<usize, Problems> {
        Ok(Self::INFO.usual_seats)
    }

    /// Opens or makes the file of a brain's [`OptionValues::Memory`](super::OptionValues::Memory).
    fn keeper(_path: &Path, _spec: &BrainSpec, _files: &mut Files) -> Result<Box<dyn MemoryFile>, Problem> {
        Err(Problem::new(format!("the brains of {} keep no memory", Self::INFO.name)))
    }

    /// The few things that a learner's memory rates highest, each as a few words, for the lab to tally.
    fn favourites(_memory: &[u8]) -> Vec<String> {
        Vec::new()
    }

    /// The errors and warnings in one of this game's files, or `None` if it reads no such file.
    /// `files` are those beside it. [`GameDescriptor::inspect`](super::GameDescriptor::inspect) also starts a match with the file, which is
    /// all that a shipped one gets unless a game knows better.
    fn inspect(source: &Source, _files: Files) -> Option<Vec<Problem>> {
        Self::INFO.files.iter().any(|file| Path::new(source.name()).ends_with(file.0)).then(Vec::new)
    }

    /// What the brain file of this name can use, for an editor to complete.
    fn offers(_file: &str) -> Vec<HostDeclaration> {
        Vec::new()
    }

    /// What its brain files can use, as Markdown.
    fn vocabulary() -> String {
        String::new()
    }
}

/// The file that one brain's memory is kept in.
pub trait MemoryFile: Send {
    /// What the file held when it was opened, as [`Brain::memory`] gave it.
    fn found(&self) -> Option<Vec<u8>>;

    /// The options that the memory was learnt with and that the seat leaves out, each as `key=value`.
    fn options(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether its brain only plays from the file, and never writes it.
    fn is_read_only(&self) -> bool {
        false
    }

    /// Starts to write a memory, without waiting. An error may be of an earlier call.
    fn keep(&mut self, memory: &[u8]) -> Result<(), Problem>;

    /// Waits until all is written.
    fn close(self: Box<Self>) -> Result<(), Problem>;
}
