using Cunning.Interop;

namespace Cunning;

/// <summary>A game's end of the lab, which compares and calibrates brains by playing many matches.</summary>
public static unsafe class Lab
{
    /// <summary>
    /// Plays each match that the lab asks for on standard input, and returns when it has no more. Whatever else the game
    /// prints is its log. An exception from <paramref name="play"/> is not caught.
    /// </summary>
    public static void Serve(Func<LabRequest, LabAnswer> play)
    {
        _ = play ?? throw new ArgumentNullException(nameof(play));
        while (true)
        {
            CunningLabRequest* request;
            Native.cunning_lab_next(&request).Check();
            if (request == null) return;
            Send(play(new LabRequest(request)) ?? throw new InvalidOperationException("The match's answer is null."));
        }
    }

    private static void Send(LabAnswer answer)
    {
        var measures = answer.Measures.Select(pair => (pair.Key, (Value)pair.Value)).ToArray();
        using var scratch = new Scratch();
        fixed (double* scores = answer.Scores)
        {
            var native = new CunningLabAnswer
            {
                Winner = answer.Winner ?? -1,
                Scores = scores,
                ScoreCount = (uint)answer.Scores.Length,
                Seconds = answer.Seconds,
                Measures = scratch.Fields(measures, nameof(answer.Measures)),
                MeasureCount = (uint)measures.Length,
                Failed = checked((uint)(answer.Forfeit?.Seat ?? 0)),
                Error = answer.Forfeit is var (_, why) ? scratch.Text(why, nameof(answer.Forfeit)) : null,
            };
            Native.cunning_lab_answer(&native).Check();
        }
    }
}

/// <summary>One match that the lab asks for.</summary>
public sealed class LabRequest
{
    internal unsafe LabRequest(CunningLabRequest* request)
    {
        var (seats, files, rules) = (new List<LabSeat>(), new List<BrainFile>(), new Dictionary<string, Value>());
        for (var i = 0; i < request->SeatCount; i++) seats.Add(new LabSeat(request->Seats + i));
        for (var i = 0; i < request->FileCount; i++)
            files.Add(new BrainFile(Read.Text(request->Files[i].Name), Read.Text(request->Files[i].Text)));
        for (var i = 0; i < request->RuleCount; i++) rules[Read.Text(request->Rules[i].Name)] = Read.Value(&request->Rules[i].Value);
        (Seed, Seats, Files, Rules) = (request->Seed, seats, files, rules);
    }

    /// <summary>Take all of the match's randomness from this, so that it can be played again.</summary>
    public ulong Seed { get; }

    /// <summary>Who takes each seat, in the order of <c>cunning.toml</c>.</summary>
    public IReadOnlyList<LabSeat> Seats { get; }

    /// <summary>Every value of the rules file by its dotted key, such as "alarm.range". A table in a list is JSON text.</summary>
    public IReadOnlyDictionary<string, Value> Rules { get; }

    /// <summary>Give these to <see cref="Runtime.LoadAll"/>, since the lab may send a file that is not on the disk.</summary>
    public IReadOnlyList<BrainFile> Files { get; }
}

/// <summary>Who takes one seat of a match.</summary>
public sealed class LabSeat
{
    internal unsafe LabSeat(CunningSeat* seat)
    {
        var options = new Dictionary<string, double>();
        for (var i = 0; i < seat->Count; i++) options[Read.Text(seat->Options[i].Name)] = seat->Options[i].Value.Number;
        (Brain, File, Options) = (Read.Text(seat->Brain), Read.OptionalText(seat->File), options);
    }

    /// <summary>One of the seat's <c>brains</c> in <c>cunning.toml</c>.</summary>
    public string Brain { get; }

    /// <summary>If the brain is a file, its name among the request's files.</summary>
    public string? File { get; }

    /// <summary>Every option of that brain, defaults included.</summary>
    public IReadOnlyDictionary<string, double> Options { get; }
}

/// <summary>How a match ended.</summary>
/// <param name="winner">A seat's index, from 0, or null for a draw.</param>
/// <param name="scores">One for each seat; higher is better.</param>
public sealed class LabAnswer(int? winner, params double[] scores)
{
    /// <summary>How long it took in game time.</summary>
    public double Seconds { get; set; }

    /// <summary>Numbers of the game's own, which an experiment averages.</summary>
    public IDictionary<string, double> Measures { get; } = new Dictionary<string, double>();

    /// <summary>The seat whose brain forfeits the match, if one does, and the reason.</summary>
    public (int Seat, string Why)? Forfeit { get; set; }

    internal int? Winner => winner;
    internal double[] Scores { get; } = scores ?? throw new ArgumentNullException(nameof(scores));
}
