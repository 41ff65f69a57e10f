// In metres: he hides from a guard who is nearer than this.
caution(3).

!steal.

@hide
+!steal : foeDistance(Distance) & caution(Least) & Distance < Least & hideout(Place) <- walkTo(Place); !steal.

// He does not look round until he is there. That is a habit for you to mend.
@fetch
+!steal : coin(Place) <- walkTo(Place); !steal.
