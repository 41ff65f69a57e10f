// The structs of cunning.h, field for field. A test checks them against it.
// A C bool is a byte, so that each is passed as it lies in memory.
#pragma warning disable CS0649 // The library fills them in.

namespace Cunning.Interop;

internal unsafe struct CunningValue
{
    public ValueKind Type;
    public uint Count;
    public double Number;
    public Handle Handle;
    public Vector3 Vector;
    public byte Boolean;
    public byte* Text;
    public CunningValue* Items;
}

internal unsafe struct CunningField
{
    public byte* Name;
    public CunningValue Value;
}

internal unsafe struct CunningAgent
{
    public Handle Handle;
    public ulong EndlessAfter;
    public ulong MostMemory;
    public uint StepsATurn;
    public uint BrainCount;
    public byte* Name;
    public byte** Brains;
    public CunningField* Parameters;
    public uint ParameterCount;
}

internal unsafe struct CunningActions
{
    public CrowdAction* Items;
    public uint Count;
}

internal unsafe struct CunningReply
{
    public CunningValue Result;
    public Progress Progress;
    public byte* Who;
    public byte* Call;
}

internal unsafe struct CunningReport
{
    public Handle Agent;
    public ReportKind Kind;
    public uint Line;
    public byte* About;
    public byte* Text;
    public byte* File;
    public byte* Json;
    public CunningReply* Reply;
}

internal unsafe struct CunningReports
{
    public CunningReport* Items;
    public uint Count;
}

internal unsafe struct CunningFile
{
    public byte* Name;
    public byte* Text;
}

internal unsafe struct CunningTicket
{
    public byte* Option;
    public byte* Name;
    public CunningField* Facts;
    public uint Count;
}

internal unsafe struct CunningSeat
{
    public byte* Brain;
    public byte* File;
    public CunningField* Options;
    public uint Count;
}

internal unsafe struct CunningLabRequest
{
    public ulong Seed;
    public CunningSeat* Seats;
    public CunningField* Rules;
    public CunningFile* Files;
    public uint SeatCount;
    public uint RuleCount;
    public uint FileCount;
}

internal unsafe struct CunningLabAnswer
{
    public double Seconds;
    public double* Scores;
    public CunningField* Measures;
    public byte* Error;
    public uint ScoreCount;
    public uint MeasureCount;
    public int Winner;
    public uint Failed;
}

internal unsafe struct CunningBytes
{
    public byte* Data;
    public uint Count;
}

internal struct CunningRemap
{
    public Handle Saved;
    public Handle Now;
}

internal unsafe struct CunningShape
{
    public Handle Agent;
    public ShapeKind Kind;
    public uint Colour;
    public float Size;
    public float Angle;
    public uint Count;
    public byte HasAgent;
    public Vector3* Points;
    public byte* Text;
}

internal unsafe struct CunningRecordOptions
{
    public uint Memory;
    public uint MostBrains;
    public byte* Game;
    public byte* FaultFolder;
    public byte** Always;
    public uint AlwaysCount;
}

internal unsafe struct CunningNode
{
    public double Now;
    public fixed double Memory[4];
    public uint Children;
    public int Child;
    public Progress Answer;
    public OrderKind Order;
    public byte* Label;
    public CunningField* Ports;
    public uint Count;
}

internal unsafe struct CunningCall
{
    public Handle Agent;
    public ulong Action;
    public Phase Phase;
    public Progress Progress;
    public CunningValue Result;
    public CunningValue* Arguments;
    public CunningNode* Node;
    public uint Count;
}
