// Assertions, and the program that runs each public method of Tests.
using System;
using System.Reflection;

static class Check
{
    public static void That(bool holds, string what)
    {
        if (!holds)
            throw new Exception($"not true: {what}");
    }

    public static void Equal<T>(T expected, T actual, string what) =>
        That(Equals(expected, actual), $"{what} is {expected} (it is {actual})");

    public static void Near(double expected, double actual, string what) =>
        That(Math.Abs(expected - actual) < 1e-4, $"{what} is {expected} (it is {actual})");

    static void Main(string[] arguments)
    {
        Layouts.MatchC(arguments[0]);
        foreach (MethodInfo test in typeof(Tests).GetMethods(BindingFlags.Static | BindingFlags.Public))
        {
            test.Invoke(null, null);
            Console.WriteLine($"ok {test.Name}");
        }
    }
}
