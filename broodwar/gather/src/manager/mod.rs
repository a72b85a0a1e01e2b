//! One manager for a whole game.

mod forecast;
mod member;
mod minerals;
mod rates;
mod route;
mod site;
mod snapshot;
mod spread;
mod unmask;

use std::fmt;

use self::member::{Member, Progress};
use self::minerals::Minerals;
use self::site::Site;
pub use self::snapshot::Snapshot;
use crate::{Budget, Command, Depot, Map, Statistics, Technique, UnitId, Worker};

/// Frames from one transfer between bases to the next.
const SPREAD_EVERY: u32 = 8;

/// Gathers minerals at all of a player's bases, for one match.
///
/// ```
/// use tempi_gather::*;
///
/// let map = Map::new(64, 64, &vec![true; 256 * 256], &vec![0; 64 * 64])?;
/// let mut manager = Manager::new(Technique::Lock, &map);
///
/// // On every frame, fill in what the game shows, and send what comes back.
/// let mut game = Snapshot::default();
/// game.depots.push(Depot::new(UnitId(0), Point::new(640, 656), Race::Terran));
/// game.patches.push(Patch::new(UnitId(1), Point::new(448, 656), 1500));
/// game.workers.push(Worker::new(UnitId(2), Point::new(592, 712)));
/// assert_eq!(manager.step(&game), [Command::new(UnitId(2), Action::Gather(UnitId(1)))]);
///
/// assert_eq!(manager.cheapest_worker(Point::new(900, 900)), Some(UnitId(2)));
/// assert_eq!(manager.bases()[0].workers_wanted, 2);
/// assert!(manager.frame_when(50).is_some_and(|frame| frame < 1200));
/// # Ok::<(), MapError>(())
/// ```
///
/// It runs one [`Gatherer`](crate::Gatherer) at each depot. It remembers patches that are out of
/// sight, leads workers from base to base, and undoes BWAPI's latency compensation.
pub struct Manager {
    technique: Technique,
    map: Map,
    budget: Budget,
    spreads: bool,
    /// The last frame played.
    frame: Option<u32>,
    bank: u32,
    minerals: Minerals,
    /// Each in order of id.
    depots: Vec<Depot>,
    sites: Vec<Site>,
    members: Vec<Member>,
    commands: Vec<Command>,
    commands_given: u64,
    commands_dropped: u64,
    /// The counts of bases that are lost.
    past: Statistics,
}

/// How one base stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BaseStatus {
    /// The depot, which names the base.
    pub depot: Depot,
    /// Its patches that are not mined out.
    pub patches: u32,
    /// The minerals in them, as last seen.
    pub minerals_left: u32,
    /// Its workers, with those on their way to it.
    pub workers: u32,
    /// How many more it can use, each adding at least 15% of what a worker on a free patch mines.
    /// Negative if it has too many.
    pub workers_wanted: i32,
}

impl Manager {
    /// A manager for a new match, with the default [`Budget`].
    pub fn new(technique: Technique, map: &Map) -> Self {
        Self {
            technique,
            map: map.clone(),
            budget: Budget::default(),
            spreads: true,
            frame: None,
            bank: 0,
            minerals: Minerals::default(),
            depots: Vec::new(),
            sites: Vec::new(),
            members: Vec::new(),
            commands: Vec::new(),
            commands_given: 0,
            commands_dropped: 0,
            past: Statistics::default(),
        }
    }

    /// The commands to send on the frame of `game`. Call it on every frame from frame 0, the only
    /// one on which BWAPI shows all patches.
    ///
    /// A frame that is no later than the last, as in a paused game, gives no commands. Units that
    /// are off the map are passed over.
    pub fn step(&mut self, game: &Snapshot) -> &[Command] {
        self.commands.clear();
        if self.frame >= Some(game.frame) {
            return &self.commands;
        }
        (self.frame, self.bank) = (Some(game.frame), game.minerals);
        let area = self.map.terrain().area();
        let workers =
            by_id(&game.workers, |worker| area.contains(worker.position).then_some(worker.id));
        let depots = by_id(&game.depots, |depot| area.contains(depot.position).then_some(depot.id));
        let has_new_patch = self.minerals.observe(&game.patches, &workers, self.map.terrain());
        if has_new_patch || depots != self.depots {
            self.open_and_close_bases(depots);
        }
        for site in &mut self.sites {
            site.survey(&self.minerals, &self.depots, &game.obstacles);
        }
        self.call_the_roll(workers, game);
        self.house_the_homeless();
        if self.spreads && game.frame.is_multiple_of(SPREAD_EVERY) {
            self.spread();
        }
        self.lead_travellers(game);
        self.run_techniques(game);
        self.commands_given += self.commands.len() as u64;
        &self.commands
    }

    fn open_and_close_bases(&mut self, depots: Vec<Depot>) {
        let terrain = self.map.terrain();
        for lost in self.sites.extract_if(.., |site| !depots.contains(&site.seen.depot)) {
            self.past += lost.gatherer.statistics();
            let crew = self.members.iter_mut().filter(|member| member.base == Some(lost.id()));
            crew.for_each(|member| member.transfer(None));
        }
        let new = depots.iter().filter(|depot| !self.depots.contains(depot));
        self.sites.extend(new.map(|&depot| Site::new(depot, self.technique, terrain)));
        self.sites.sort_by_key(Site::id);
        self.minerals.share_out(&depots, terrain);
        self.depots = depots;
    }

    fn call_the_roll(&mut self, workers: Vec<Worker>, game: &Snapshot) {
        let mut before = std::mem::take(&mut self.members).into_iter().peekable();
        for mut worker in workers {
            while before.next_if(|member| member.worker.id < worker.id).is_some() {}
            let Some(mut member) = before.next_if(|member| member.worker.id == worker.id) else {
                self.members.push(Member::new(worker));
                continue;
            };
            if game.latency_compensation {
                worker.order = unmask::true_order(&member, &worker, game.frame, &self.minerals);
            }
            if member.worker.carrying
                && !worker.carrying
                && let Some(site) = self.sites.iter_mut().find(|site| member.is_at(site))
                && let Some(last) = member.delivered.replace(game.frame)
                && let Some(estimate) = site.rates.trip(site.seen.workers.len())
            {
                site.pace.record((game.frame - last) as f32, estimate, site.seen.workers.len());
            }
            self.commands_dropped += member.observe(worker, game.frame) as u64;
            self.members.push(member);
        }
    }

    /// Steers the workers that have yet to reach their base, and notes those that have.
    fn lead_travellers(&mut self, game: &Snapshot) {
        for member in self.members.iter_mut().filter(|member| member.progress != Progress::Arrived)
        {
            let Some(site) = self.sites.iter().find(|site| member.base == Some(site.id())) else {
                continue;
            };
            let is_busy_elsewhere =
                member.worker.order.is_gathering() && !member.is_bound_for(site);
            let has_let_go = member.progress == Progress::New || !is_busy_elsewhere;
            if site.is_near(member.worker.position) && has_let_go && member.letters.is_empty() {
                member.progress = Progress::Arrived;
            } else if let Some(action) = member.lead_to(site, &self.minerals) {
                member.post(action, game.frame.saturating_add(game.latency));
                self.commands.push(Command::new(member.worker.id, action));
            }
        }
    }

    fn run_techniques(&mut self, game: &Snapshot) {
        let at_work =
            self.members.iter().filter(|member| member.progress == Progress::Arrived).count();
        for site in &mut self.sites {
            site.seen.workers.clear();
            for member in &self.members {
                if member.is_at(site) {
                    site.seen.workers.push(member.worker);
                }
            }
            (site.seen.frame, site.seen.latency, site.seen.minerals) =
                (game.frame, game.latency, game.minerals);
            let crew = site.seen.workers.len() as u64;
            let share = |all: u32| (u64::from(all) * crew).div_ceil(at_work.max(1) as u64) as u32;
            let mut budget = self.budget;
            budget.work_per_frame = share(budget.work_per_frame);
            budget.commands_per_frame = share(budget.commands_per_frame);
            site.gatherer.set_budget(budget);
            for command in site.gatherer.step(&site.seen) {
                if let Ok(index) =
                    self.members.binary_search_by_key(&command.worker, |member| member.worker.id)
                    && let Some(action) =
                        self.members[index].within_sight(command.action, &self.minerals)
                {
                    self.members[index].post(action, game.frame.saturating_add(game.latency));
                    self.commands.push(Command::new(command.worker, action));
                }
            }
        }
    }

    /// Forgets `worker` at once, so that the answers of this frame no longer count it. It is handed
    /// over anew by the next snapshot that lists it. Says whether the manager had it.
    pub fn release(&mut self, worker: UnitId) -> bool {
        self.members.extract_if(.., |member| member.worker.id == worker).count() > 0
    }

    /// Every depot of the last snapshot, in order of id.
    pub fn bases(&self) -> Vec<BaseStatus> {
        let status = |site: &Site| BaseStatus {
            depot: site.seen.depot,
            patches: site.seen.patches.len() as u32,
            minerals_left: site.stock(),
            workers: self.crew(site) as u32,
            workers_wanted: site.rates.room() as i32 - self.crew(site) as i32,
        };
        self.sites.iter().map(status).collect()
    }

    /// The depot of the base that `worker` mines at or is walking to.
    pub fn base_of(&self, worker: UnitId) -> Option<UnitId> {
        self.members.iter().find(|member| member.worker.id == worker)?.base
    }

    /// Whether workers are sent to other bases where that pays, as they are by default. If not,
    /// each works at the base nearest to where it was handed over, for as long as that lasts.
    pub fn set_spreading(&mut self, spreads: bool) {
        self.spreads = spreads;
    }

    /// The limits for all bases together.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Changes the limits. Bases share them by their numbers of workers.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// The technique in use.
    pub fn technique(&self) -> Technique {
        self.technique
    }

    /// What it has done so far, at all bases.
    pub fn statistics(&self) -> Statistics {
        let mut total = self.past;
        self.sites.iter().for_each(|site| total += site.gatherer.statistics());
        Statistics { commands: self.commands_given, ..total }
    }

    /// The commands that were not seen to have any effect. Each was given again if it still mattered.
    pub fn commands_dropped(&self) -> u64 {
        self.commands_dropped
    }

    fn frame(&self) -> u32 {
        self.frame.unwrap_or(0)
    }

    fn site(&self, depot: UnitId) -> Option<&Site> {
        self.sites.iter().find(|site| site.id() == depot)
    }
}

/// The units for which `id` gives one, once each and in its order.
fn by_id<T: Copy>(units: &[T], id: impl Fn(&T) -> Option<UnitId>) -> Vec<T> {
    let mut units: Vec<T> = units.iter().filter(|unit| id(unit).is_some()).copied().collect();
    units.sort_by_key(&id);
    units.dedup_by_key(|unit| id(unit));
    units
}

impl fmt::Debug for Manager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manager").field("technique", &self.technique).finish_non_exhaustive()
    }
}
