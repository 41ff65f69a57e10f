/// Names what a game lends to a brain for the length of one call.
pub trait Host: 'static {
    /// What facts read and actions change. It may borrow from the game.
    type Context<'a>;
}

/// A host that offers nothing.
impl Host for () {
    type Context<'a> = ();
}
