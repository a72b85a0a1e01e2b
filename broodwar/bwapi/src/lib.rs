//! A BWAPI client and a mining bot.
