//! castwork beside its peers: interleaved in one process, on the same work, with results checked
//! equal. docs/performance.md has the method and the figures.

mod fields;
mod harness;
mod paths;

#[cfg(feature = "pools")]
mod pools;

#[cfg(feature = "frames")]
mod frames;

#[cfg(feature = "saves")]
mod saves;

#[cfg(feature = "turns")]
mod turns;

#[cfg(feature = "rules")]
mod rules;

#[cfg(feature = "sim")]
mod sim;

#[cfg(feature = "near")]
mod near;

use clap::Parser;

/// Times castwork beside its peers. A ratio is the peer's time over ours.
#[derive(Parser)]
#[command(bin_name = "cargo compare")]
struct Options {
    /// Run only the cases whose names start with this.
    filter: Option<String>,
    /// Run only at this size.
    #[arg(long)]
    size: Option<usize>,
    /// Print a line of JSON for each case, size and peer.
    #[arg(long)]
    json: bool,
}

fn main() {
    let Options { filter, size, json } = Options::parse();
    let bench = harness::Bench { filter: filter.unwrap_or_default(), size, json };

    #[cfg(feature = "pools")]
    pools::run(&bench);

    #[cfg(feature = "frames")]
    frames::run(&bench);

    #[cfg(feature = "saves")]
    saves::run(&bench);

    #[cfg(feature = "turns")]
    turns::run(&bench);

    #[cfg(feature = "rules")]
    rules::run(&bench);

    #[cfg(feature = "match")]
    frames::matches::run(&bench);

    #[cfg(feature = "sim")]
    sim::run(&bench);

    #[cfg(feature = "near")]
    near::run(&bench);

    fields::run(&bench);
    paths::run(&bench);
}
