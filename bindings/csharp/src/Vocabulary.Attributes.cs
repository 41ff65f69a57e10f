using System.Linq.Expressions;
using System.Reflection;
using Cunning.Interop;

namespace Cunning;

// Turns each marked member into a delegate once, so that a call needs no reflection and boxes nothing.
public partial class Vocabulary<TAgent>
{
    private const int MostArguments = 4;

    /// <summary>
    /// Adds each member of <typeparamref name="TAgent"/> that has a <see cref="WordAttribute"/>, private and inherited ones
    /// included, in the order of their names.
    /// </summary>
    public Vocabulary<TAgent> FromAttributes()
    {
        const BindingFlags own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static
            | BindingFlags.DeclaredOnly;
        var marked = new SortedDictionary<string, (MemberInfo Member, WordAttribute Word)>(StringComparer.Ordinal);
        for (var type = typeof(TAgent); type is not null; type = type.BaseType)
        {
            foreach (var member in type.GetMembers(own))
            {
                foreach (var word in member.GetCustomAttributes<WordAttribute>(inherit: false))
                {
                    var name = word.Name ?? Signatures.CamelCase(member.Name);
                    if (!marked.TryAdd(name, (member, word)) && marked[name].Member.DeclaringType == type)
                        throw new ArgumentException($"{type.Name} has two words called `{name}`.");
                }
            }
        }
        if (marked.Count == 0) throw new ArgumentException($"No member of {typeof(TAgent)} is marked as a word.");
        foreach (var (name, (member, word)) in marked)
        {
            try
            {
                AddMember(name, member as MethodInfo ?? ((PropertyInfo)member).GetMethod, word);
            }
            catch (Exception error) when (error is ArgumentException or TargetInvocationException or CunningException)
            {
                var cause = error.GetBaseException();
                throw new ArgumentException($"{member.DeclaringType.Name}.{member.Name} cannot be a word. {cause.Message}", cause);
            }
        }
        return this;
    }

    private static void Demand(bool holds, string otherwise)
    {
        if (!holds) throw new ArgumentException(otherwise);
    }

    private void AddMember(string name, MethodInfo? method, WordAttribute word)
    {
        Demand(method is { IsStatic: false, IsGenericMethod: false }, "It must be readable, and neither static nor generic.");
        Demand(!typeof(TAgent).IsValueType, "Its type must be a class.");
        var parameters = Array.ConvertAll(method!.GetParameters(), parameter => parameter.ParameterType);
        var result = method.ReturnType;
        var runs = parameters.FirstOrDefault() == typeof(ActionCall);
        var arguments = runs ? parameters[1..] : parameters;
        Demand(arguments.Length <= MostArguments, $"A brain passes at most {MostArguments} arguments.");
        Demand(!parameters.Any(type => type.IsByRef), "It must have no ref, in or out parameter.");
        if (word is ActionAttribute)
            Demand(result == (runs ? typeof(Progress) : typeof(void)), "It must return void, or take an ActionCall and return a Progress.");
        else
            Demand(result != typeof(void) && !runs, "It must return a value, and take no ActionCall.");
        Demand(word is ActionAttribute or CalculationAttribute || arguments.Length == 0, "A fact has no parameters.");

        var function = method.CreateDelegate(Expression.GetDelegateType([typeof(TAgent), .. parameters, result]));
        switch (word)
        {
            case FeatureAttribute scale:
                Feature(name, scale.Least, scale.Most, scale.Weight, AsDouble(function), word.About);
                break;
            case ActionAttribute:
                Invoke(runs ? nameof(RunningAction) : nameof(Action), arguments, name, function, word.About);
                break;
            default:
                Invoke(word is FactAttribute ? nameof(Fact) : nameof(Calculation), [.. arguments, result], name, function, word.About);
                break;
        }
    }

    private static Func<TAgent, double> AsDouble(Delegate function) => function switch
    {
        Func<TAgent, double> read => read,
        Func<TAgent, float> read => me => read(me),
        Func<TAgent, int> read => me => read(me),
        _ => throw new ArgumentException("A feature is a double, a float or an int."),
    };

    private void Invoke(string overloads, Type[] types, params object?[] arguments)
    {
        var method = typeof(Vocabulary<TAgent>).GetMethods()
            .Single(method => method.Name == overloads && method.GetGenericArguments().Length == types.Length);
        (types.Length == 0 ? method : method.MakeGenericMethod(types)).Invoke(this, arguments);
    }
}
