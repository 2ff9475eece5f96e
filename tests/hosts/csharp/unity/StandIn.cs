// As much of Unity's API as the sample in the docs uses, and a loop that plays its behaviour.
#pragma warning disable 649

using System;
using System.Collections;
using System.IO;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public class MonoBehaviour { }
    public class Mesh { }
    public class Material { }

    public static class Application
    {
        public static string streamingAssetsPath =>
            Path.GetFullPath("tests/hosts/csharp/unity/StreamingAssets");
    }

    public static class Time
    {
        public static double timeAsDouble, fixedTimeAsDouble;
        public static float fixedDeltaTime => 0.02f;
    }

    public static class Debug
    {
        public static void LogError(object message) => throw new Exception(message.ToString());
    }

    public struct Matrix4x4
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;
    }

    public struct RenderParams
    {
        public RenderParams(Material material) { }
    }

    public static class Graphics
    {
        public static int Drawn;

        public static void RenderMeshInstanced(RenderParams with, Mesh mesh, int submesh,
                                               Matrix4x4[] matrices, int count, int first)
        {
            // A flat attack must lie level in Unity's XZ plane.
            float highest = matrices.Skip(first).Take(count).Max(m => Math.Abs(m.m13));
            if (count > 1023 || highest > 1e-5f)
                throw new Exception($"{count} instances in one call, up to {highest} off the level");
            Drawn += count;
        }
    }

    static class Player
    {
        static int Main()
        {
            Type type = typeof(Player).Assembly.GetTypes()
                .Single(each => each.BaseType == typeof(MonoBehaviour));
            object behaviour = Activator.CreateInstance(type);
            Func<string, object> send = message => type
                .GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)
                .Invoke(behaviour, null);

            // Frames go on while a coroutine waits.
            var start = (IEnumerator)send("Start");
            for (int frame = 0; frame < 200; frame++)
            {
                start.MoveNext();
                Time.fixedTimeAsDouble += Time.fixedDeltaTime;
                send("FixedUpdate");
                Time.timeAsDouble = Time.fixedTimeAsDouble + 0.01;
                Graphics.Drawn = 0;
                send("Update");
            }
            send("OnDestroy");
            Console.WriteLine($"{type.Name} drew {Graphics.Drawn} bullets in its last frame");
            return Graphics.Drawn > 0 ? 0 : 1;
        }
    }
}

namespace UnityEngine.Networking
{
    public class DownloadHandler
    {
        public byte[] data;
    }

    public sealed class UnityWebRequest : IDisposable
    {
        public enum Result { InProgress, Success, ConnectionError }

        public Result result;
        public readonly DownloadHandler downloadHandler = new DownloadHandler();
        string path;

        public static UnityWebRequest Get(string url) =>
            new UnityWebRequest { path = new Uri(url).LocalPath };

        public object SendWebRequest()
        {
            result = File.Exists(path) ? Result.Success : Result.ConnectionError;
            downloadHandler.data = result == Result.Success ? File.ReadAllBytes(path) : null;
            return this;
        }

        public void Dispose() { }
    }
}
