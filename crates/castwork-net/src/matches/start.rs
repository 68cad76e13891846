//! The ways to begin: hosting, joining by invite, or from a list of addresses.

use super::hosting::Hosting;
use super::visiting::Visiting;
use super::{Match, Role};
use crate::invite::is_printable;
use crate::order::Orderer;
use crate::peer::{KeepHistory, Peer};
use crate::protocol::{MAX_TICK, Place};
use crate::settings::within;
use crate::wire::Wire;
use crate::{Invite, MAX_PEERS, MatchError, Settings, Transport};
use castwork_sim::{Encode, Rewind, Runner, Sim};
use std::str::FromStr;
use std::time::Duration;

/// How a game keeps checkpoints, and whether it can be played on guesses.
type Mode<S> = (KeepHistory<S>, bool);

fn rewinding<S: Rewind>() -> Mode<S> {
    (|runner, depth| runner.keep_history(depth).map(|()| true), true)
}

impl<S: Rewind, T: Transport<Address: FromStr>> Match<S, T> {
    /// Hosts a match of so many `seats`, and plays from the first call, alone if need be. Others
    /// join with its [`invite`](Self::invite), which sends them to `address`.
    ///
    /// The rules hear at the first tick that the empty seats have left, and later of each arrival.
    ///
    /// ```no_run
    /// # use castwork::net::{Match, Settings, Udp};
    /// # use castwork::sim::{Rewind, Runner};
    /// # fn host(game: impl Rewind) -> Result<(), Box<dyn std::error::Error>> {
    /// let socket = Udp::bind("127.0.0.1:7000")?;
    /// let address = socket.address()?;
    /// let game = Match::host(Runner::new(game, 7), socket, address, 4, Settings::default())?;
    /// println!("{}", game.invite().unwrap());
    /// # Ok(())
    /// # }
    /// ```
    pub fn host(
        runner: Runner<S>,
        transport: T,
        address: T::Address,
        seats: usize,
        settings: Settings,
    ) -> Result<Self, MatchError> {
        within("the number of seats", seats as u64, 1..=MAX_PEERS as u64)?;
        within("`local_players`", settings.local_players.into(), 0..=seats as u64)?;
        let text = transport.canonical(&address).to_string();
        // A socket listens on such an address, but nobody can call it.
        let is_wildcard = text
            .parse::<std::net::SocketAddr>()
            .is_ok_and(|it| it.ip().is_unspecified() || it.port() == 0);
        if !is_printable(&text) || is_wildcard {
            return Err(MatchError::BadAddress(text));
        }
        let peer = Self::peer(runner, rewinding(), (Some(seats), None), settings)?;
        let mut game =
            Self::new(peer, transport, Visiting::new(address, None, Duration::ZERO), Vec::new());
        game.read_address = |text| text.parse().ok();
        game.begin_hosting(text, seats);
        Ok(game)
    }

    /// Joins a match, under way or not, as `local_players` players or with 0 to watch.
    ///
    /// A cast takes its state and seed from the match, so any runner of the game will do. Any other
    /// game must be as the host's was at the start, and plays every tick since.
    ///
    /// ```no_run
    /// # use castwork::net::{Match, Settings, Udp};
    /// # use castwork::sim::{Rewind, Runner};
    /// # fn join(game: impl Rewind, pasted: &str) -> Result<(), Box<dyn std::error::Error>> {
    /// let socket = Udp::bind("127.0.0.1:0")?;
    /// let game = Match::join(Runner::new(game, 0), socket, &pasted.parse()?, Settings::default())?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn join(
        runner: Runner<S>,
        transport: T,
        invite: &Invite,
        settings: Settings,
    ) -> Result<Self, MatchError> {
        let address =
            invite.address.parse().map_err(|_| MatchError::BadAddress(invite.address.clone()))?;
        let mut peer = Self::peer(runner, rewinding(), (None, None), settings)?;
        peer.secret = Some(invite.secret);
        let mut game = Self::new(
            peer,
            transport,
            Visiting::new(address, Some(invite.key), Duration::ZERO),
            Vec::new(),
        );
        game.read_address = |text| text.parse().ok();
        Ok(game)
    }
}

impl<S: Sim, T: Transport> Match<S, T> {
    /// A match of the players at these addresses that waits for everyone's input, and so plays each
    /// tick once. Any `Sim` will do. See [`rollback`](Self::rollback) for the arguments.
    pub fn lockstep(
        runner: Runner<S>,
        transport: T,
        addresses: &[T::Address],
        local: usize,
        settings: Settings,
    ) -> Result<Self, MatchError> {
        let mode: Mode<S> = (|runner, depth| runner.__keep_history_if_cast(depth.into()), false);
        Self::listed(runner, mode, transport, addresses, local, settings)
    }

    /// A match of the players at these addresses that guesses a late input, and plays those ticks
    /// again if it was wrong. A cast is rewound in place; any other game is cloned.
    ///
    /// Every machine passes the same runner and addresses, and its own place among them, which is
    /// its seat. The first hosts, and the match begins when all are there.
    ///
    /// ```no_run
    /// # use castwork::net::{Match, Settings, Udp};
    /// # use castwork::sim::{Rewind, Runner};
    /// # fn join(game: impl Rewind, me: usize) -> Result<(), Box<dyn std::error::Error>> {
    /// let addresses = ["127.0.0.1:7000".parse()?, "127.0.0.1:7001".parse()?];
    /// let socket = Udp::bind(addresses[me])?;
    /// let game = Match::rollback(Runner::new(game, 7), socket, &addresses, me, Settings::default())?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn rollback(
        runner: Runner<S>,
        transport: T,
        addresses: &[T::Address],
        local: usize,
        settings: Settings,
    ) -> Result<Self, MatchError>
    where
        S: Rewind,
    {
        Self::listed(runner, rewinding(), transport, addresses, local, settings)
    }

    fn listed(
        runner: Runner<S>,
        mode: Mode<S>,
        transport: T,
        addresses: &[T::Address],
        local: usize,
        settings: Settings,
    ) -> Result<Self, MatchError> {
        let (list, seats) =
            (Vec::from_iter(addresses.iter().map(|it| transport.canonical(it))), addresses.len());
        within("the number of players", seats as u64, 2..=MAX_PEERS as u64)?;
        within("the local player's number", local as u64, 0..=seats as u64 - 1)?;
        within("`local_players`, with a list of addresses,", settings.local_players.into(), 1..=1)?;
        if let Some(twin) = (1..seats).find(|&at| list[..at].contains(&list[at])) {
            return Err(MatchError::SameAddress(list[twin].to_string()));
        }
        let peer = Self::peer(runner, mode, (Some(seats), Some(local as u8)), settings)?;
        let host = Visiting::new(list[0].clone(), None, Duration::ZERO);
        let mut game = Self::new(peer, transport, host, list);
        if local == 0 {
            game.begin_hosting(game.list[0].to_string(), seats);
        }
        Ok(game)
    }

    fn peer(
        runner: Runner<S>,
        mode: Mode<S>,
        seating: (Option<usize>, Option<u8>),
        settings: Settings,
    ) -> Result<Peer<S>, MatchError> {
        settings.validate()?;
        within("the runner's tick", runner.tick(), 0..=MAX_TICK / 2)?;
        Peer::new(runner, mode, seating, settings)
    }

    fn new(peer: Peer<S>, transport: T, host: Visiting<T::Address>, list: Vec<T::Address>) -> Self {
        let keep_alive = (peer.settings().timeout / 4).min(Duration::from_millis(500));
        Self {
            peer,
            called_at: transport.now(),
            wire: Wire::new(transport, keep_alive),
            role: Role::Guest(host),
            list,
            read_address: |_| None,
            awake: Duration::ZERO,
            ended_at: None,
        }
    }

    fn begin_hosting(&mut self, address: String, seats: usize) {
        let (peer, listed) = (&self.peer, self.list.iter().map(ToString::to_string).collect());
        let start = Place::start(peer.confirmed_tick(), seats);
        let orderer = Orderer::new(
            *peer.settings(),
            peer.terms().clone(),
            S::Input::SIZE,
            listed,
            start,
            self.awake,
        );
        self.become_host(Hosting { orderer, address });
    }
}
