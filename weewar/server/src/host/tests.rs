//! What only the site asks of the host. ELIZA's side is tested over HTTP.

use std::sync::atomic::{AtomicI64, Ordering};

use tempfile::TempDir;
use tempi_rules::{Action, Coord, Event, Map};

use super::*;
use crate::error::Denial;
use crate::model::*;
use crate::store;

struct Fixture {
    host: Host,
    /// The time of day, which only the test moves.
    time: Arc<AtomicI64>,
    _folder: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (options, time) = (Options::new(folder.path()), Arc::new(AtomicI64::new(now())));
        let source = Box::new({
            let time = time.clone();
            move || time.load(Ordering::Relaxed)
        });
        let host = Host::with_time(Storage::open(&options).unwrap(), options, source);
        Self { host, time, _folder: folder }
    }

    /// A running game on the lake, and its two players.
    async fn duel(&self) -> (GameId, AccountId, AccountId) {
        let blue = self.host.local_player().await.unwrap();
        let red = self.host.add_bot(blue.id, "red").await.unwrap().0;
        let players = vec![Player::Account(blue.name), Player::Open];
        let mut game = NewGame::new(Map::bundled("lake").unwrap().info().id, players);
        game.creator = Some(blue.id);
        let id = self.host.new_game(game).await.unwrap();
        self.host.order(id, red.id, Order::Accept).await.unwrap();
        (id, blue.id, red.id)
    }
}

impl Drop for Fixture {
    fn drop(&mut self) {
        self.host.close();
    }
}

fn first_move(game: &Match) -> Action<Coord> {
    let found =
        game.game.actions().into_iter().find(|action| matches!(action, Action::Move { .. }));
    found.unwrap().coords(game.game.board())
}

#[tokio::test]
async fn a_new_password_ends_old_sessions() {
    let Fixture { host, .. } = &Fixture::new();
    assert!(host.sign_up("ann", "short").await.is_err());
    let ann = host.sign_up("Ann", "first password").await.unwrap();
    assert_eq!(host.log_in("ann", "first password").await.unwrap(), ann);
    assert!(matches!(host.log_in("nobody", "first password").await, Err(Error::WrongLogin)));

    let [kept, closed] =
        [host.open_session(ann.id).await.unwrap(), host.open_session(ann.id).await.unwrap()];
    host.close_session(&closed).await.unwrap();
    assert_eq!(
        [host.session(&kept).await.unwrap(), host.session(&closed).await.unwrap()],
        [Some(ann.clone()), None]
    );
    host.set_password(ann.id, "second password").await.unwrap();
    assert_eq!(host.session(&kept).await.unwrap(), None);
    assert!(matches!(host.log_in("ann", "first password").await, Err(Error::WrongLogin)));
}

#[tokio::test]
async fn only_its_owner_renews_a_bots_token() {
    let fixture = Fixture::new();
    let (_, owner, bot) = fixture.duel().await;
    assert!(fixture.host.renew_token(bot, owner).await.is_err());
    let token = fixture.host.renew_token(owner, bot).await.unwrap();
    assert!(fixture.host.token_holder("red".into(), token).await.unwrap().is_some());
}

#[tokio::test]
async fn actions_sent_together_are_played_all_or_none() {
    let fixture = Fixture::new();
    let (host, (id, blue, _)) = (&fixture.host, fixture.duel().await);
    let mut watcher = host.watch(id).await.unwrap();
    let step = first_move(&watcher.borrow_and_update());
    let act = |actions, after| host.order(id, blue, Order::Act { actions, after });

    assert!(matches!(act(vec![step, step], None).await, Err(Error::Refused(_))));
    assert!(matches!(act(vec![step], Some(1)).await, Err(Error::Denied(Denial::Stale))));
    // The second would be played for the opponent.
    assert!(matches!(act(vec![Action::EndTurn; 2], None).await, Err(Error::Invalid(_))));
    assert!(!watcher.has_changed().unwrap() && host.events(id, 0).await.unwrap().is_empty());

    act(vec![step, Action::EndTurn], Some(0)).await.unwrap();
    assert!(watcher.has_changed().unwrap() && watcher.borrow().events == 2);
    assert_eq!(
        host.events(id, 1).await.unwrap(),
        [Event::Act { action: Action::EndTurn, battle: None }]
    );
}

#[tokio::test]
async fn onlookers_see_a_bots_move_once_it_is_final() {
    let fixture = Fixture::new();
    let (host, (id, blue, red)) = (&fixture.host, fixture.duel().await);
    let step = first_move(&host.game(id).await.unwrap());
    for (order, events) in [(step, 0), (Action::EndTurn, 2)] {
        let game = host.order(id, blue, Order::Step(order)).await.unwrap().game;
        let replay = host.replay(id).await.unwrap();
        assert_eq!(
            (game.events as usize, host.events(id, 0).await.unwrap().len()),
            (events, events)
        );
        assert_eq!(replay.game().position(), game.game.position());
    }

    for order in [Order::Chat(" hello\nthere ".into()), Order::Remind, Order::Remind] {
        host.order(id, blue, order).await.unwrap();
    }
    let said: Vec<_> = host.chat(id, 0).await.unwrap().into_iter().map(|line| line.text).collect();
    assert_eq!(said, ["hello there", "It is your turn, red."]);
    assert!(host.hint(id, blue).await.is_err());
    assert!(!host.hint(id, red).await.unwrap().is_empty());
}

#[tokio::test]
async fn maps_are_found_by_words_id_and_filters() {
    let Fixture { host, .. } = &Fixture::new();
    let ann = host.local_player().await.unwrap().id;
    let rename = |info: &mut tempi_rules::MapInfo| {
        (info.name, info.creator) = ("100% &Eacute;té".into(), String::new())
    };
    let file = store::maps::edited(&Map::bundled("triad").unwrap(), rename).to_json();
    let id = host.upload_map(ann, file.clone().into(), None).await.unwrap();
    assert_eq!((id, host.upload_map(ann, file.into(), None).await.unwrap()), (1_000_000, id));
    assert!(matches!(host.upload_map(ann, b"{".into(), None).await, Err(Error::Invalid(_))));

    let find = async |query| {
        host.search_maps(query).await.unwrap().maps.iter().map(|map| map.id).collect::<Vec<_>>()
    };
    let text = |text: &str| MapQuery { text: text.into(), ..MapQuery::default() };
    for words in ["player  éTÉ", "%", "1000000"] {
        assert_eq!(find(text(words)).await, [id], "{words}");
    }
    assert!(find(text("' OR 1 --")).await.is_empty());
    assert!(find(MapQuery { players: Some(2), ..text("été") }).await.is_empty());
    let page = host
        .search_maps(MapQuery { offset: 1, limit: 2, order: MapOrder::Largest, ..text("") })
        .await
        .unwrap();
    assert_eq!((page.total as usize, page.maps.len()), (Map::bundled_names().count() + 1, 2));
    assert!(page.maps[0].hexes >= page.maps[1].hexes);
}

#[tokio::test]
async fn a_full_database_loses_nothing_acknowledged_and_keeps_nothing_refused() {
    let fixture = Fixture::new();
    let (host, (id, blue, _)) = (&fixture.host, fixture.duel().await);
    let limit = |pages: u32| {
        host.write(move |batch| {
            batch.db.pragma_update(None, "max_page_count", pages).map_err(Error::storage)
        })
    };
    // SQLite raises a limit that is too low to the present size.
    limit(1).await.unwrap();
    let mut orders = tokio::task::JoinSet::new();
    for _ in 0..300 {
        let host = host.clone();
        orders
            .spawn(async move { host.order(id, blue, Order::Chat("x".repeat(500))).await.is_ok() });
    }
    let kept = orders.join_all().await.into_iter().filter(|&kept| kept).count();
    assert!(kept < 300);
    assert_eq!(
        (host.game(id).await.unwrap().chat as usize, host.chat(id, 0).await.unwrap().len()),
        (kept, kept)
    );

    limit(1_000_000).await.unwrap();
    host.order(id, blue, Order::Chat("x".repeat(500))).await.unwrap();
    assert_eq!(host.chat(id, 0).await.unwrap().len(), kept + 1);
    host.check_health().await.unwrap();
}

#[tokio::test]
async fn a_jump_of_the_clock_costs_nobody_a_game() {
    for jumps in [[-400 * DAY, 400 * DAY], [400 * DAY, -400 * DAY], [-MINUTE, MINUTE]] {
        let fixture = Fixture::new();
        let (host, (waiting, ..)) = (&fixture.host, fixture.duel().await);
        let me = host.local_player().await.unwrap();
        let map = host.game(waiting).await.unwrap().listing.map;
        let lobby = host.new_game(NewGame::new(map, vec![Player::Open; 2])).await.unwrap();
        let players = vec![Player::Account(me.name), Player::Open];
        let brisk = NewGame { pace: 20, creator: Some(me.id), ..NewGame::new(map, players) };
        let brisk = host.new_game(brisk).await.unwrap();
        let pass = async |time| {
            fixture.time.fetch_add(time, Ordering::Relaxed);
            host.tick().await.unwrap();
        };
        let state = async |id| host.game(id).await.unwrap().listing.state;

        // Its turn begins under the wrong time, before any tick has seen that.
        fixture.time.fetch_add(jumps[0], Ordering::Relaxed);
        let red = host.account("red").await.unwrap().id;
        host.order(brisk, red, Order::Accept).await.unwrap();
        for second in 1..20 {
            pass(SECOND).await;
            pass(if second == 10 { jumps[1] } else { 0 }).await;
        }
        assert_eq!(state(brisk).await, State::Running, "{jumps:?}");
        pass(SECOND).await;
        assert_eq!(
            [state(brisk).await, state(waiting).await, state(lobby).await],
            [State::Finished, State::Running, State::Lobby]
        );
    }
}

#[tokio::test]
async fn a_lobby_is_called_off_at_its_deadline() {
    let Fixture { host, time, .. } = &Fixture::new();
    let map = Map::bundled("lake").unwrap().info().id;
    let id = host.new_game(NewGame::new(map, vec![Player::Open; 2])).await.unwrap();
    let bring_forward = move |batch: &mut Batch| {
        let deadline = Some(batch.now + SECOND);
        batch.change(id, |game| {
            game.listing.deadline = deadline;
            Ok(Effects::default())
        })
    };
    host.write(bring_forward).await.unwrap();
    for state in [State::Lobby, State::Finished] {
        host.tick().await.unwrap();
        assert_eq!(host.game(id).await.unwrap().listing.state, state);
        time.fetch_add(SECOND, Ordering::Relaxed);
    }
}
