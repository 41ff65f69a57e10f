// A character who runs from the strong, pounces on the weak, and otherwise goes where it has been least.
// It knows the game only through the tuple centres.

way(north, 0, -1).  way(south, 0, 1).  way(east, 1, 0).  way(west, -1, 0).

!live.

+!live <- !read_map; !play.

+!read_map <-
    .abolish(wall(_, _));
    rd(hell, 'Dungeon'(Width, Height)); -+size(Width, Height);
    rd_all(hell, 'Wall'(_, _), Walls);
    for (.member('Wall'(X, Y), Walls)) { +wall(X, Y) }.

+!play <- in(arena, turn(_)); !look; !move; !play.
// A move is refused only if the walls have changed.
-!play <- !read_map; !move; !play.

+!look <-
    rd(arena, me(_, X, Y, Life)); -+here(X, Y); -+life(Life);
    rd_all(arena, sees(_, _, _, _), Seen); -+seen(Seen);
    rd_all(arena, trap(_, _), Traps); -+traps(Traps);
    ?visits(X, Y, Count); -visited(X, Y, _); +visited(X, Y, Count + 1).

@pounce  +!move : prey(X, Y) & exit(Way, X, Y)                <- out(arena, move(Way)).
@flee    +!move : menace(X, Y) & best(away(X, Y), Way)        <- out(arena, move(Way)).
@stalk   +!move : prey(X, Y) & best(toward(X, Y), Way)        <- out(arena, move(Way)).
@explore +!move : best(somewhere_new, Way)                    <- out(arena, move(Way)).
@wait    +!move                                               <- out(arena, move(stay)).

// The attacker wins a tie, but with one point left.
prey(X, Y)   :- seen(Seen) & .member(sees(_, X, Y, Theirs), Seen) & life(Mine) & Theirs < Mine.
menace(X, Y) :- seen(Seen) & .member(sees(_, X, Y, Theirs), Seen) & life(Mine) & Theirs >= Mine.

exit(Way, X, Y) :-
    here(FromX, FromY) & way(Way, Across, Down) & X = FromX + Across & Y = FromY + Down
    & size(Width, Height) & X >= 0 & X < Width & Y >= 0 & Y < Height & not wall(X, Y).

// The way of least cost; luck breaks ties.
best(Aim, Way) :-
    .findall(by(Cost + Pain + Luck, Each), exit(Each, X, Y) & cost(Aim, X, Y, Cost) & pain(X, Y, Pain) & .random(Luck), Ways)
    & .min(Ways, by(_, Way)).

cost(somewhere_new, X, Y, Count) :- visits(X, Y, Count).
cost(toward(AtX, AtY), X, Y, 3 * (math.abs(X - AtX) + math.abs(Y - AtY))).
cost(away(AtX, AtY), X, Y, 60 / (math.abs(X - AtX) + math.abs(Y - AtY) + 0.1)).

pain(X, Y, Pain) :- traps(Traps) & (.member(trap(X, Y), Traps) & Pain = 12 | not .member(trap(X, Y), Traps) & Pain = 0).

visits(X, Y, Count) :- visited(X, Y, Count) | not visited(X, Y, _) & Count = 0.
