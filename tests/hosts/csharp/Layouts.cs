// Holds the bindings against what the C compiler makes of the headers.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Bulletweave;

static class Layouts
{
    const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
    static readonly Type[] Types = typeof(Bw).Assembly.GetExportedTypes();

    static string Plain(string name) => name.Replace("_", "").ToLowerInvariant();

    static Type Find(string name) => Types.Single(type => Plain(type.Name) == Plain(name));

    static int SizeOf(FieldInfo field)
    {
        Type type = field.FieldType;
        return type.IsPointer ? IntPtr.Size
                              : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);
    }

    static void CheckStruct(Type type, int size)
    {
        Check.Equal(size, Marshal.SizeOf(type), $"the size of {type.Name}");
        // Only a struct that is the same in managed memory can be pinned.
        GCHandle.Alloc(Activator.CreateInstance(type), GCHandleType.Pinned).Free();
    }

    // An array of structs or pointers is a run of numbered fields.
    static void CheckField(Type type, string name, int offset, int size)
    {
        FieldInfo[] run = type.GetFields(Fields)
            .Where(field => Plain(field.Name) == Plain(name) ||
                            Plain(field.Name).TrimEnd("0123456789".ToCharArray()) == Plain(name))
            .ToArray();
        Check.Equal(size, run.Sum(SizeOf), $"the size of {type.Name}.{name}");
        Check.Equal(offset, (int)Marshal.OffsetOf(type, run[0].Name), $"{type.Name}.{name}'s offset");
    }

    // An enum's members have lost their prefix, so only the end of the name is compared.
    static void CheckConstant(string name, double value)
    {
        bool found = Types.Where(type => type.IsEnum || type == typeof(Bw))
            .SelectMany(type => type.GetFields(BindingFlags.Static | BindingFlags.Public))
            .Any(field => Plain(name).EndsWith(Plain(field.Name)) &&
                          Convert.ToDouble(field.GetRawConstantValue()) == value);
        Check.That(found, $"{name} is {value}");
    }

    static void CheckFunction(string name)
    {
        Marshal.Prelink(typeof(BwNative).GetMethod(name));
        Check.That(typeof(Bw).GetMethods().Any(method => "bw" + Plain(method.Name) == Plain(name)),
                   $"Bw has {name}");
    }

    public static void MatchC(string path)
    {
        var counts = new SortedDictionary<string, int>();
        foreach (string[] words in File.ReadLines(path).Select(line => line.Split(' ')))
        {
            if (words[0] == "struct")
                CheckStruct(Find(words[1]), int.Parse(words[2]));
            else if (words[0] == "field")
                CheckField(Find(words[1]), words[2], int.Parse(words[3]), int.Parse(words[4]));
            else if (words[0] == "constant")
                CheckConstant(words[1], double.Parse(words[2], CultureInfo.InvariantCulture));
            else
                CheckFunction(words[1]);
            counts[words[0]] = counts.ContainsKey(words[0]) ? counts[words[0]] + 1 : 1;
        }
        int structs = Types.Count(type => type.IsValueType && !type.IsEnum && !type.IsNested &&
                                          type != typeof(BwBool) && type.GetField("Pointer") == null);
        Check.Equal(structs, counts["struct"], "the number of structs that were checked");
        Console.WriteLine("as in C: " + string.Join(", ", counts.Select(c => $"{c.Value} {c.Key}s")));
    }
}
