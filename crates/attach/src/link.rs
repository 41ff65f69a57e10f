use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use cunning_core::{BrainElement, BrainKind, HostDeclaration, Problem, Problems, Shape, Source};

use crate::courier::{Courier, DeferredJson, Outbox, Shared};
use crate::handshake::Acceptor;
use crate::log::SharedLog;
use crate::pipe::Pipe;
use crate::secret::Secret;
use crate::wire::{Game, MOST_WATCHED, News, Order};
use crate::{IS_SHIPPING, Manifest, Trace};

/// Past this many that wait to be sent, reports are dropped.
const MOST_WAITING: usize = 1024;
const MOST_LISTED: usize = 100;
const MOST_FAULTS: usize = 8;
const ROSTER_EVERY: Duration = Duration::from_secs(1);
const MIND_EVERY: Duration = Duration::from_millis(100);

/// A game's end of the line to the studio. No method waits for the studio, and threads can share it between frames.
pub struct Link {
    port: u16,
    shared: Arc<Shared>,
    outbox: Outbox,
    /// In a mutex only so that the link is `Sync`.
    orders: Mutex<Receiver<Order>>,
    tick: u32,
    /// Each with whether its mind is due.
    watched: Vec<(u64, AtomicBool)>,
    /// From the least watched id to the greatest, which spares most agents the search.
    bounds: (u64, u64),
    sought: String,
    reloads: Vec<Source>,
    /// The orders that are for the host's recorder, if it has one.
    passed_on: Vec<Order>,
    /// Each with whether it is yet to be sent.
    layers: BTreeMap<String, (Vec<Shape>, bool)>,
    /// `None` if they are due. A link that sends a log reads no clock, since WebAssembly has none.
    next_roster: Option<Instant>,
    next_minds: Option<Instant>,
}

impl Link {
    /// Listens on 127.0.0.1; port 0 takes any free one. `name` is the game's.
    ///
    /// Only a studio of the same user can attach: the two share a secret, through a file in that user's home.
    pub fn listen(name: &str, ticks_per_second: u32, port: u16) -> io::Result<Link> {
        let (mut link, news, orders) = Link::new(name, ticks_per_second);
        link.port = port;
        if !IS_SHIPPING {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            // A game that could never be attached to hears of that now.
            Secret::of_user()?;
            link.port = listener.local_addr()?.port();
            let courier =
                Courier { acceptor: Acceptor::new(listener)?, shared: link.shared.clone(), news, orders };
            std::thread::Builder::new().name("cunning-attach".into()).spawn(move || courier.run())?;
        }
        Ok(link)
    }

    /// One whose bytes the host carries itself.
    #[doc(hidden)]
    pub fn piped(name: &str, ticks_per_second: u32) -> (Link, Pipe) {
        let (link, news, orders) = Link::new(name, ticks_per_second);
        let pipe = Pipe::new(link.shared.clone(), news, orders);
        (link, pipe)
    }

    /// With the other ends of its queues.
    fn new(name: &str, ticks_per_second: u32) -> (Link, Receiver<News<DeferredJson>>, SyncSender<Order>) {
        let shared = Arc::new(Shared::default());
        *shared.game() = Arc::new(Game { name: name.to_owned(), ticks_per_second, ..Game::default() });
        let ((news, sent), (inbox, orders)) = (mpsc::sync_channel(MOST_WAITING), mpsc::sync_channel(16));
        let (port, tick, watched, bounds, sought, reloads, passed_on, layers) = Default::default();
        let orders = Mutex::new(orders);
        let link = Link {
            port,
            outbox: Outbox { news, shared: shared.clone() },
            shared,
            orders,
            tick,
            watched,
            bounds,
            sought,
            reloads,
            passed_on,
            layers,
            next_roster: None,
            next_minds: None,
        };
        (link, sent, inbox)
    }

    /// The port for `cunning studio --attach`.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Whether a studio is there.
    pub fn is_attached(&self) -> bool {
        !IS_SHIPPING && self.shared.is_attached.load(Relaxed)
    }

    /// Adds a vocabulary's `offers()`, so that the editor can check and complete.
    pub fn describe(&mut self, words: impl IntoIterator<Item = HostDeclaration>) {
        Manifest::new(words).kinds().iter().for_each(|kind| self.describe_kind(kind.clone()));
    }

    /// The same, for words that say which files they are for. It comes before those described earlier.
    pub fn describe_kind(&mut self, kind: BrainKind) {
        self.change(|game| game.kinds.insert(0, kind));
    }

    /// Shows a brain file that is in use, with its `parts()`. Call it again when a reload has been taken up.
    pub fn offer(&mut self, source: &Source, parts: Vec<BrainElement>) {
        self.change(|game| {
            game.files.retain(|file| file.0.name() != source.name());
            game.files.push((source.clone(), parts));
            let is_of_another =
                |problem: &Problem| problem.file.as_deref().is_some_and(|it| it != source.name());
            game.refusal.retain(is_of_another);
            game.faults.retain(is_of_another);
        });
    }

    /// The offered files that were edited since this was last called. Answer each with [`Link::offer`] or [`Link::refuse`].
    pub fn reloads(&mut self) -> Vec<Source> {
        std::mem::take(&mut self.reloads)
    }

    /// Says why an edited file was not taken up. The studio shows that until the file is offered or refused again.
    pub fn refuse(&mut self, problems: impl Into<Problems>) {
        let Problems(problems) = problems.into();
        self.change(|game| {
            game.refusal.retain(|old| old.file.is_some() && problems.iter().all(|new| new.file != old.file));
            game.refusal.extend(problems);
        });
    }

    /// Says why a brain has stopped, as when its chart loops. The studio shows that until the file is offered again.
    pub fn report_fault(&self, problem: &Problem) {
        let mut game = self.shared.game();
        if game.faults.len() < MOST_FAULTS && !game.faults.contains(problem) {
            Arc::make_mut(&mut game).faults.push(problem.clone());
            self.shared.has_changed.store(true, Relaxed);
        }
    }

    /// Begins a frame, and hears what the studio wants. A tick before the last one starts the history afresh.
    pub fn frame(&mut self, tick: u32) {
        self.tick = tick;
        self.shared.next_tick.store(u64::from(tick) + 1, Relaxed);
        if !self.is_attached() {
            self.watched.clear();
            self.bounds = (0, 0);
            return;
        }
        for order in self.orders.get_mut().unwrap_or_else(PoisonError::into_inner).try_iter().take(16) {
            match order {
                Order::Reload(source)
                    if self.shared.game().files.iter().any(|file| file.0.name() == source.name()) =>
                {
                    self.reloads.retain(|earlier| earlier.name() != source.name());
                    self.reloads.push(source);
                }
                order if self.shared.log.get().is_some() => self.passed_on.push(order),
                Order::Watch(ids) => {
                    self.watched = ids.into_iter().take(MOST_WATCHED).map(|id| (id, true.into())).collect();
                    let ids = self.watched.iter().map(|entry| entry.0);
                    self.bounds = ids.clone().min().zip(ids.max()).unwrap_or_default();
                }
                Order::Find(text) => {
                    (self.sought, self.next_roster) = (text.to_lowercase(), None);
                    // Each studio that attaches says this first.
                    self.layers.values_mut().for_each(|layer| layer.1 = true);
                }
                _ => {}
            }
        }
        for (name, (shapes, is_unsent)) in self.layers.iter_mut().filter(|layer| layer.1.1) {
            *is_unsent = self.outbox.news.try_send(News::Layer(tick, name.clone(), shapes.clone())).is_err();
        }
        if !self.watched.is_empty() && is_due(&mut self.next_minds, MIND_EVERY) {
            self.watched.iter_mut().for_each(|entry| entry.1 = true.into());
        }
    }

    /// Lists the agents by id and name. Call it in every frame: it asks once a second, and stops at the first hundred
    /// that the studio's search matches.
    pub fn roster<I: IntoIterator<Item = (u64, String)>>(&mut self, agents: impl FnOnce() -> I) {
        if self.is_attached() && is_due(&mut self.next_roster, ROSTER_EVERY) {
            let matching = agents().into_iter().filter(|agent| agent.1.to_lowercase().contains(&self.sought));
            self.outbox.send(News::Roster(matching.take(MOST_LISTED).collect()));
        }
    }

    /// Where to report an agent's tick, if the studio watches it. Have its engine explain only then.
    #[inline]
    pub fn trace(&self, agent: u64) -> Option<Trace<'_>> {
        if agent.wrapping_sub(self.bounds.0) > self.bounds.1 - self.bounds.0 {
            None
        } else {
            self.trace_in_full(agent)
        }
    }

    #[inline(never)]
    fn trace_in_full(&self, agent: u64) -> Option<Trace<'_>> {
        let (_, is_due) = self.watched.iter().find(|entry| entry.0 == agent)?;
        Some(Trace::new(&self.outbox, self.tick, agent, is_due.swap(false, Relaxed)))
    }

    /// Marks something that happened on the timeline, such as "the alarm goes off".
    pub fn mark(&self, text: &str) {
        if self.is_attached() {
            self.outbox.send(News::Incident(self.tick, text.to_owned()));
        }
    }

    /// Has the studio draw these shapes from the next frame on, in place of those of the same layer.
    pub fn draw<I: IntoIterator<Item = Shape>>(&mut self, layer: &str, shapes: impl FnOnce() -> I) {
        if !IS_SHIPPING {
            let (shapes, drawn) =
                (shapes().into_iter().collect(), self.layers.entry(layer.to_owned()).or_default());
            if drawn.0 != shapes {
                *drawn = (shapes, true);
            }
        }
    }

    /// Sends this in place of reports.
    #[doc(hidden)]
    pub fn send_log(&mut self, log: &SharedLog) {
        self.shared.log.get_or_init(|| log.clone());
        self.change(|game| game.records = true);
    }

    #[doc(hidden)]
    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.passed_on)
    }

    #[doc(hidden)]
    pub fn change(&mut self, change: impl FnOnce(&mut Game)) {
        change(Arc::make_mut(&mut self.shared.game()));
        self.shared.has_changed.store(true, Relaxed);
    }
}

/// If it is, the next time is set.
fn is_due(next: &mut Option<Instant>, every: Duration) -> bool {
    let now = Instant::now();
    next.is_none_or(|next| now >= next).then(|| *next = Some(now + every)).is_some()
}
