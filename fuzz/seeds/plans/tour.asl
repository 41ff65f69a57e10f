n(1). n(2)[source(scout)]. ~safe.
big(X) :- n(X) & X > 1 | not n(X).
!go(3). !side.
@first[atomic] +!go(N) : N > 0 & big(B) <- -+seen(N, [B, "a" | []]); ?n(M); !go(N - 1); .print(M ** 2 div 3).
+!go(0) <- .findall(X, n(X), L); .sort(L, S); for (.member(Y, S)) { if (Y == 1) { +low(Y) } elif (Y > 4) { .fail } else { -n(Y) } }.
-!go(_)[error(E)] <- .concat("e", E, T); .substring("e", T); F =.. [f, [T], []]; .print(F).
+low(Y) <- while (.count(n(_), C) & C < 4) { +n(C + 5) }; .wait(200); .send(bob, achieve, side); .abolish(n(_)).
+!side <- .random(R); .nth(0, [R], Q); .length("ab", K); .drop_intention(go(_)); .at("now +1 s", {+!go(1)}).
