using System.Runtime.InteropServices;

namespace Cunning.Interop;

/// <summary>The functions of cunning.h. A test checks them against it.</summary>
internal static unsafe class Native
{
    private const string Library = "cunning";

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_spawn(uint runtime, ulong agent, byte* name, byte* brain);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_spawn_agent(uint runtime, CunningAgent* agent);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_despawn(uint runtime, ulong agent);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_agents(uint runtime, Handle** agents, uint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_explain(uint runtime, ulong agent, byte explains);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_doing(uint runtime, ulong agent, byte** doing);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_fault(uint runtime, ulong agent, byte** fault);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_is_in(uint runtime, ulong agent, byte* state, byte* isIn);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_variable(uint runtime, ulong agent, byte* name, CunningValue* value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_answer(CunningValue* values, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_set_port(byte* port, CunningValue* value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_fail(byte* why);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_step_crowd(
        uint runtime, double seconds, Handle* agents, uint agentCount, double* facts, uint factCount, CunningActions* actions, CunningReports* reports);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_load(uint runtime, byte* name, byte* text);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_load_joined(uint runtime, CunningFile* files, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_load_all(uint runtime, CunningFile* files, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_load_folder(uint runtime, byte* path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_reload(uint runtime, byte* name, byte* text, byte** summary);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_reload_folders(uint runtime);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_tell(uint runtime, ulong agent, byte* @event, CunningField* data, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_perceive(uint runtime, ulong agent, CunningValue* percepts, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_adopt(uint runtime, ulong agent, CunningValue* goal);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_choose(
        uint runtime, ulong agent, byte* choice, CunningTicket* tickets, uint count, byte** option);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_reward(uint runtime, ulong agent, double reward);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_request(
        uint runtime, ulong centre, byte* who, CunningValue* request, CunningReply* reply);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_withdraw(uint runtime, ulong centre, byte* who);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_finish(uint runtime, ulong agent, ulong action, byte succeeded, byte* wasRunning);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_lab_next(CunningLabRequest** request);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_lab_answer(CunningLabAnswer* answer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_runtime_new(uint vocabulary, ulong seed, uint* runtime);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_runtime_free(uint runtime);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_add_kind(uint runtime, byte* name, byte** patterns, uint count, uint vocabulary);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_step(uint runtime, double seconds, CunningReports* reports);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_catch_up(uint runtime, CunningReports* reports);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_manifest(uint runtime, byte** json);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_save(uint runtime, CunningBytes* saved);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_restore(
        uint runtime, byte* data, uint count, CunningRemap* remaps, uint remapCount, byte** summary);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_offer_saves(uint runtime, IntPtr save, IntPtr load, IntPtr user);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_give_save(byte* data, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_draw(uint runtime, byte* layer, CunningShape* shapes, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern byte* cunning_error_message();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern byte* cunning_error_file();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern uint cunning_error_line();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern byte* cunning_version();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_record(uint runtime, CunningRecordOptions* options);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_recording(uint runtime, CunningBytes* recording);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_write_recording(uint runtime, byte* path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_attach_studio(uint runtime, byte* game, ushort port, ushort* taken);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_is_paused(uint runtime, byte* isPaused);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_mark(uint runtime, byte* what);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_vocabulary_new(Strictness strictness, uint* vocabulary);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_vocabulary_free(uint vocabulary);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_declare(
        uint vocabulary, Role role, byte* signature, byte* about, IntPtr function, IntPtr user);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern Status cunning_declare_feature(
        uint vocabulary, byte* name, float least, float most, float weight, byte* about, IntPtr function, IntPtr user);
}
