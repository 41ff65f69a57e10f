using Cunning.Interop;

namespace Cunning;

/// <summary>Why there is a report.</summary>
public enum ReportKind
{
    /// <summary>Plans called <c>.print</c>, or a chart has a <c>log</c>.</summary>
    Printed,
    /// <summary>Something is probably a mistake.</summary>
    Warning,
    /// <summary>Something went wrong, or an input made no sense, and everything goes on.</summary>
    Error,
    /// <summary>A brain has gone wrong, and is stopped until its next reload.</summary>
    Faulted,
    /// <summary>An edit from a folder or from the studio was taken up.</summary>
    Reloaded,
    /// <summary>A request that was waiting is done. It has a <see cref="Report.Reply"/>.</summary>
    Served,
    /// <summary>An agent that explains has made a decision. It has <see cref="Report.Json"/>.</summary>
    Decided,
    /// <summary>An agent that explains has begun something with no choice. It has <see cref="Report.Json"/>.</summary>
    Entered,
}

/// <summary>Something that an agent has said, or that became of a file.</summary>
public sealed class Report
{
    internal unsafe Report(CunningReport* report)
    {
        Agent = report->Agent;
        Kind = report->Kind;
        About = Read.Text(report->About);
        Text = Read.Text(report->Text);
        File = Read.OptionalText(report->File);
        Line = (int)report->Line;
        Json = Read.OptionalText(report->Json);
        Reply = report->Reply == null ? null : new Reply(report->Reply);
    }

    /// <summary>Who said it, or nobody for a file.</summary>
    public Handle Agent { get; }

    /// <summary>Why there is a report.</summary>
    public ReportKind Kind { get; }

    /// <summary>The agent's name, or the file's.</summary>
    public string About { get; }

    /// <summary>All of it, as a line for a log.</summary>
    public string Text { get; }

    /// <summary>The brain's file, if it has a place in one.</summary>
    public string? File { get; }

    /// <summary>The line of that file, from 1, or else 0.</summary>
    public int Line { get; }

    /// <summary>The decision with its options and reasons, or the element that was entered.</summary>
    public string? Json { get; }

    /// <summary>The request that was served.</summary>
    public Reply? Reply { get; }

    /// <summary>Its <see cref="Text"/>.</summary>
    public override string ToString() => Text;
}

/// <summary>What became of a request to a tuple centre.</summary>
public sealed class Reply
{
    internal unsafe Reply(CunningReply* reply)
    {
        Result = Read.Value(&reply->Result);
        Progress = reply->Progress;
        Who = Read.Text(reply->Who);
        Call = Read.Text(reply->Call);
    }

    /// <summary>The tuple that it read, took or added, or the list of them. It holds nothing unless the request succeeded.</summary>
    public Value Result { get; }

    /// <summary>It is running while it waits, and a report follows when it is served.</summary>
    public Progress Progress { get; }

    /// <summary>Who asked.</summary>
    public string Who { get; }

    /// <summary>The request, with any match filled in.</summary>
    public string Call { get; }

    /// <summary>Its <see cref="Call"/>.</summary>
    public override string ToString() => Call;
}
