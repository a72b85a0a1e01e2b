//! A balance test's result in sentences, for the terminal, the report and the site alike.

use super::{Balance, Fairness, Sample, SeatShare};

impl SeatShare {
    /// The share and its error, as in `62% ± 9`.
    pub fn percent(&self) -> String {
        format!("{:.0}% ± {:.0}", self.share * 100.0, self.error * 100.0)
    }
}

impl Sample {
    /// The verdict in a few words, as in `Blue has the edge`.
    pub fn headline(&self) -> String {
        match self.verdict {
            Fairness::Fair => "No seat has a clear edge".into(),
            Fairness::Drawn => "Most games are drawn".into(),
            Fairness::Unclear => "Too few wins to tell".into(),
            Fairness::Uneven => {
                let seat = self.furthest_from_even();
                let (first, rest) = seat.seat.name().split_at(1);
                let is_ahead = seat.share > 1.0 / self.seats.len() as f64;
                let how = if is_ahead { "has the edge" } else { "is at a disadvantage" };
                format!("{}{rest} {how}", first.to_uppercase())
            }
        }
    }

    /// Of two seats, that is the one which wins more.
    fn furthest_from_even(&self) -> &SeatShare {
        let (seats, won) = (self.seats.len() as u64, u64::from(self.games - self.draws));
        let gap = |it: &&SeatShare| ((u64::from(it.wins) * seats).abs_diff(won), it.wins);
        self.seats.iter().max_by_key(gap).expect("a game has seats")
    }
}

impl Balance {
    /// What came of the search for starting credits, if there was one.
    pub fn advice(&self) -> Option<String> {
        let tried = self.tried.as_ref()?;
        let amounts = tried.seats.iter().map(|it| format!("{} for {}", it.credits, it.seat));
        let mut amounts: Vec<_> = amounts.collect();
        let last = amounts.pop()?;
        let amounts = format!("{} and {last}", amounts.join(", "));
        Some(match self.suggestion().map(|it| it.verdict) {
            None => format!(
                "No starting credits were found that even it out, so the map may need a change. \
                 The best try was {amounts}."
            ),
            Some(Fairness::Uneven) => format!("Starting credits of {amounts} make it fairer."),
            Some(_) => format!("Starting credits of {amounts} even it out."),
        })
    }

    /// Who played how many games, and how long those were.
    pub fn method(&self) -> String {
        let Self { bot, sample: Sample { games, draws, .. }, rounds, .. } = self;
        let mut text = format!(
            "The bot {bot} played every seat in {games} game{}, with {draws} drawn. A typical game \
             took {} rounds, the shortest {} and the longest {}.",
            if *games == 1 { "" } else { "s" },
            rounds.median,
            rounds.least,
            rounds.most,
        );
        if *draws > 0 {
            text += &format!(" A game is drawn after round {}.", rounds.limit);
        }
        if self.forfeits > 0 {
            text += &format!(" The bot failed in {} of them, and lost by that.", self.forfeits);
        }
        text
    }
}
