// What every agent does with a message. The content comes marked with its sender.
@[atomic] +!kqml_received(Sender, Force, Content, Id) <- .receive(Sender, Force, Content, Id).
@[atomic] +!tell(Belief) <- ++Belief.
@[atomic] +!untell(Belief) <- --Belief.
+!achieve(Goal) <- !!Goal.
@[atomic] +!unachieve(Goal) <- .drop_desire(Goal).
+!askOne(Asker, Number, Question, _) : Question[|Notes] <- .reply(Asker, Number, Question[|Notes]).
+!askOne(Asker, Number, Question, Marked) <- ?Marked; .reply(Asker, Number, Question).
-!askOne(Asker, Number, Question, _) <- .reply(Asker, Number, Question, untell).
+!askAll(Asker, Number, Question) <- .findall(Question[|Notes], Question[|Notes], All); .reply(Asker, Number, All).
+!askHow(Asker, Number, Trigger) : .relevant_plans(Trigger, Plans) & .remove_source_annot(Plans, Bare)
    <- .reply(Asker, Number, Bare, tellHow).
+!askHow(Asker, Number, _) <- .reply(Asker, Number, [], tellHow).
@[atomic] +!tellHow(Sender, Plans) <- .remove_source_annot(Plans, Bare); .add_plan(Bare, Sender).
@[atomic] +!untellHow(Sender, Labels) <- .remove_plan(Labels, Sender).
