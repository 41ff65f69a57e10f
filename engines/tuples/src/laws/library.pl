% Helpers that every centre has. A file's own clauses of the same name and arity take their place.
member(X, [X|_]).
member(X, [_|Rest]) :- member(X, Rest).
memberchk(X, List) :- member(X, List), !.
append([], List, List).
append([X|Rest], List, [X|Joined]) :- append(Rest, List, Joined).
select(X, [X|Rest], Rest).
select(X, [Y|Rest], [Y|Others]) :- select(X, Rest, Others).
% TuCSoN's Prolog has the element first.
delete(X, List, Kept) :- \+ is_list(X), is_list(List), !, delete(List, X, Kept).
delete(List, X, Kept) :- findall(Y, (member(Y, List), Y \= X), Kept).
last([X], X).
last([_|Rest], X) :- last(Rest, X).
nth0(0, [X|_], X).
nth0(Index, [_|Rest], X) :- nth0(Before, Rest, X), Index is Before + 1.
nth1(Index, List, X) :- nth0(Before, List, X), Index is Before + 1.
element(Index, List, X) :- nth1(Index, List, X).
text_concat(Start, End, Whole) :- atom_concat(Start, End, Whole).
sum_list([], 0).
sum_list([X|Rest], Sum) :- sum_list(Rest, Others), Sum is X + Others.
min_list(List, Least) :- msort(List, [Least|_]).
max_list(List, Most) :- msort(List, Sorted), reverse(Sorted, [Most|_]).
getEnv(Resource, Key, Value) :- Resource ? getEnv(Key, Value).
setEnv(Resource, Key, Value) :- Resource ? setEnv(Key, Value).
out_tc(Centre, Tuple) :- Centre ? out(Tuple).
