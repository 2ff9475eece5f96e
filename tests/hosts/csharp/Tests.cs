// The bindings as a game uses them.
#pragma warning disable 649

using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using Bulletweave;

static class Tests
{
    // As Unity declares it: m<row><column>, column by column.
    struct Matrix4x4
    {
        public float m00, m10, m20, m30, m01, m11, m21, m31, m02, m12, m22, m32, m03, m13, m23, m33;
    }

    static BwOwnedWorld MakeWorld()
    {
        BwWorldDef def = Bw.WorldDefDefault();
        def.MaxBullets = 4096;
        return new BwOwnedWorld(def);
    }

    static BwPatternId MakeRing(BwWorld world, uint count)
    {
        BwBulletDef orb = Bw.BulletDefDefault();
        orb.Radius = 0.25f;
        orb.Lifetime = 2;
        BwLayer[] layers = { Bw.LayerRing(count, 0, 3) };
        return Bw.PatternCreate(world, Bw.BulletTypeCreate(world, orb), layers);
    }

    static BwTargetId MakeBall(BwWorld world, float x)
    {
        BwTargetDef ball = Bw.TargetDefDefault();
        ball.Shape = Bw.ShapeSphere(0.75f);
        ball.Transform = Bw.TransformAt(x, 0, 0);
        ball.UserData = ulong.MaxValue - 1;
        return Bw.TargetCreate(world, ball);
    }

    public static void MatricesAreLaidOutAsUnitys()
    {
        using (BwOwnedWorld world = MakeWorld())
        {
            BwFireDef fire = Bw.FireDefDefault();
            fire.Transform = Bw.TransformAt(10, 20, 30);
            Bw.AttackFire(world, MakeRing(world, 4), fire);
            Bw.WorldStep(world, 1);
            var matrices = new Matrix4x4[4];
            Check.Equal(4, Bw.WorldWriteInstances(world, Bw.ViewDefault(), matrices), "the count");

            // The second of the ring is turned by a quarter, and has flown 3 along Y.
            Matrix4x4 m = matrices[1];
            float[] expected = { 0, -0.25f, 0, 10, 0.25f, 0, 0, 23, 0, 0, 0.25f, 30, 0, 0, 0, 1 };
            float[] rows = { m.m00, m.m01, m.m02, m.m03, m.m10, m.m11, m.m12, m.m13,
                             m.m20, m.m21, m.m22, m.m23, m.m30, m.m31, m.m32, m.m33 };
            for (int i = 0; i < 16; i++)
                Check.Near(expected[i], rows[i], $"m{i / 4}{i % 4}");
            Check.Equal(4u, Bw.WorldInstanceRanges(world).Items[0].Count, "the range's count");
        }
    }

    public static void AChangeWithKeepSpeedOnlyTurns()
    {
        using (BwOwnedWorld world = MakeWorld())
        {
            BwShot shot = Bw.ShotDefault();
            shot.Velocity = new BwVec3(3, 0, 0);
            BwBulletId bullet = Bw.BulletShoot(world, Bw.BulletTypeCreate(world, Bw.BulletDefDefault()), shot);
            BwEffects effects = Bw.EffectsDefault();
            effects.Speed = Bw.KeepSpeed;
            effects.Turn = (float)Math.PI / 2;
            Check.Equal(BwResult.Ok, Bw.BulletChange(world, bullet, effects), "the change");
            Bw.BulletGet(world, bullet, out BwBulletState state);
            Check.Near(3, state.Velocity.Y, "the speed");
        }
    }

    public static void NoLayoutWritesPastItsSpan()
    {
        using (BwOwnedWorld world = MakeWorld())
        {
            Bw.AttackFire(world, MakeRing(world, 100), Bw.FireDefDefault());
            int[] floatsOfLayout = { 16, 12, 6, 4, 8 };
            foreach (BwLayout layout in Enum.GetValues(typeof(BwLayout)))
            {
                var floats = new float[2000];
                new Span<float>(floats).Fill(float.NaN);
                BwView view = Bw.ViewDefault();
                view.Layout = layout;
                Check.Equal(100, Bw.WorldWriteInstances(world, view, new Span<float>(floats, 0, 50)),
                            "the count that is needed");
                int each = floatsOfLayout[(int)layout];
                Check.Equal(50 / each * each, Array.FindLastIndex(floats, f => !float.IsNaN(f)) + 1,
                            $"the floats written as {layout}");
            }
        }
    }

    public static void AFrustumComesFromAMatrix()
    {
        using (BwOwnedWorld world = MakeWorld())
        {
            Bw.AttackFire(world, MakeRing(world, 4), Bw.FireDefDefault());
            Bw.WorldStep(world, 1);
            BwView view = Bw.ViewDefault();
            Bw.ViewSetFrustum(ref view, new Matrix4x4 { m00 = 0.1f, m11 = 1, m22 = 1, m33 = 1 });
            Check.Equal(2, Bw.WorldWriteInstances(world, view, new Matrix4x4[4]), "those along X");
        }
    }

    public static void AHitArrivesWhole()
    {
        using (BwOwnedWorld world = MakeWorld())
        {
            BwTargetId ball = MakeBall(world, 2.5f);
            Bw.AttackFire(world, MakeRing(world, 4), Bw.FireDefDefault());
            Bw.WorldStep(world, 1);
            ReadOnlySpan<BwHitEvent> hits = Bw.WorldEvents(world).Hits;
            Check.Equal(1, hits.Length, "the number of hits");
            BwHitEvent hit = hits[0];
            Check.That(hit.Target == ball && !Bw.BulletIsAlive(world, hit.Bullet), "the ids");
            Check.Equal(ulong.MaxValue - 1, hit.TargetUserData, "the user data");
            Check.Equal(BwOutcome.Died, hit.Outcome, "the outcome");
            Check.Near(0.5, hit.Time, "the time");
            Check.Near(1.75, hit.Point.X, "the point");
        }
    }

    public static unsafe void AHookCanBeADelegate()
    {
        using (BwOwnedWorld world = MakeWorld())
        {
            BwHooksImpactFn hook = (context, impacts, count) => impacts[0].Hit.Damage = 7;
            Bw.WorldSetHooks(world, new BwHooks { Impact = Marshal.GetFunctionPointerForDelegate(hook) });
            BwTargetId ball = MakeBall(world, 2.5f);
            Bw.AttackFire(world, MakeRing(world, 4), Bw.FireDefDefault());
            Bw.WorldStep(world, 1);
            GC.KeepAlive(hook);
            BwTargetState state;
            Bw.TargetGet(world, ball, out state);
            Check.That(state.Damage == 7 && state.Enabled, "the hook's damage was dealt");
        }
    }

    public static void RefusalsKeepTheirMessages()
    {
        BwOwnedWorld world = MakeWorld();
        Check.Equal(BwResult.ErrorArgument, Bw.WorldStep(world, -1), "a step backward");
        Check.That(Bw.WorldLastError(world).Message.Contains("dt"), "the message names dt");
        world.Dispose();
        world.Dispose();
        Check.Equal(BwResult.ErrorArgument, Bw.WorldStep(world, 1), "a step of a disposed world");

        string message = "";
        try { new BwOwnedWorld(new BwWorldDef()).Dispose(); }
        catch (ArgumentException refusal) { message = refusal.Message; }
        Check.That(message.Contains("max_bullets"), $"\"{message}\" names the capacity");
    }

    public static void TextIsUtf8BothWays()
    {
        BwFileError error;
        byte[] text = Encoding.UTF8.GetBytes("bulletweave: 1\nbullets:\n  弾: {user: {sprite: 米}}\n");
        BwFile file = Bw.FileParse("a.yaml", text, out error);
        Check.Equal("米", Bw.FileUserValue(file, "弾", "sprite"), "the value");
        Check.Equal(null, Bw.FileUserValue(file, "弾", "sound"), "a missing value");
        Bw.FileFree(file);

        text = Encoding.UTF8.GetBytes("bulletweave: 1\nbullets:\n  弾: {größe: 1}\n");
        Check.That(Bw.FileParse("é.yaml", text, out error).IsNull, "the file is refused");
        Check.That(error.Text.StartsWith("é.yaml:3:7: error:") && error.Message.Contains("größe"),
                   $"\"{error.Text}\" names the place and the key");
    }

    static BwFile ParseWithMesh(Func<string, byte[]> readAsset, out BwFileError error)
    {
        byte[] text = Encoding.UTF8.GetBytes("bulletweave: 1\nbullets: {orb: {}}\n" +
            "patterns: {p: {bullet: orb, layers: [{mesh: {file: 形.obj}}]}}\n");
        return Bw.FileParse("pack/a.yaml", text, readAsset, out error);
    }

    public static void MeshesComeFromBytes()
    {
        BwFileError error;
        byte[] triangle = Encoding.UTF8.GetBytes("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        BwFile file = ParseWithMesh(path => path == "pack/形.obj" ? triangle : null, out error);
        using (BwOwnedWorld world = MakeWorld())
        {
            Check.That(!file.IsNull, error.Text);
            Check.Equal(BwResult.Ok, Bw.FileInstall(file, world, out error), "installing");
            Bw.AttackFire(world, Bw.PatternFind(world, "p"), Bw.FireDefDefault());
            Check.Equal(3u, Bw.WorldStats(world).Bullets, "a bullet for each corner");
        }
        Bw.FileFree(file);

        foreach (byte[] bytes in new[] { null, new byte[0] })
            Check.That(ParseWithMesh(path => bytes, out error).IsNull && error.Text.Contains("形.obj"),
                       $"\"{error.Text}\" names the mesh that is missing or empty");

        string thrown = "";
        try { ParseWithMesh(path => { throw new TimeoutException(path); }, out error); }
        catch (TimeoutException failure) { thrown = failure.Message; }
        Check.Equal("pack/形.obj", thrown, "what the reader threw");
    }

    public static void OurCallbacksKeepIl2cppsRule()
    {
        const BindingFlags any = BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public;
        MethodInfo[] callbacks = typeof(Bw).Assembly.GetTypes()
            .Where(type => type.Namespace == "Bulletweave").SelectMany(type => type.GetFields(any))
            .Where(field => field.FieldType.IsDefined(typeof(UnmanagedFunctionPointerAttribute)))
            .Select(field => ((Delegate)field.GetValue(null)).Method).ToArray();
        Check.That(callbacks.Length > 0, "there are callbacks");
        foreach (MethodInfo method in callbacks)
            Check.That(method.IsStatic && method.GetCustomAttributes().Any(
                           attribute => attribute.GetType().Name == "MonoPInvokeCallbackAttribute"),
                       $"{method.Name} is static and marked");
    }

    public static void FramesAllocateNothing()
    {
        BwError error;
        BwThreadsDef pool = Bw.ThreadsDefDefault();
        pool.Count = 1;
        BwThreads threads = Bw.ThreadsCreate(pool, out error);
        BwWorldDef def = Bw.WorldDefDefault();
        def.Workers = Bw.ThreadsWorkers(threads);
        using (var world = new BwOwnedWorld(def))
        {
            BwPatternId ring = MakeRing(world, 50);
            BwTargetId ball = MakeBall(world, 2);
            var matrices = new Matrix4x4[8192];
            var found = new BwBulletId[16];
            long before = 0;
            int hits = 0, drawn = 0;
            // The first 200 frames compile the code.
            for (int frame = 0; frame < 800; frame++)
            {
                if (frame == 200)
                    before = GC.GetAllocatedBytesForCurrentThread();
                Bw.AttackFire(world, ring, Bw.FireDefDefault());
                Bw.TargetMove(world, ball, Bw.TransformAt(2, frame * 0.001f, 0));
                Bw.WorldStep(world, 1.0 / 60);
                foreach (BwHitEvent hit in Bw.WorldEvents(world).Hits)
                    hits += hit.Target == ball && Bw.GroupFind(world, "default") != 0 ? 1 : 0;
                BwTargetState state;
                Bw.TargetGet(world, ball, out state);
                Bw.BulletsFind(world, Bw.FilterDefault(), found);
                Bw.WorldWriteInstances(world, Bw.ViewDefault(), matrices);
                foreach (BwRange range in Bw.WorldInstanceRanges(world).Items)
                    drawn = (int)range.Count;
            }
            long after = GC.GetAllocatedBytesForCurrentThread();
            Check.Equal(0, after - before, "the bytes allocated in 600 frames");
            Check.That(hits > 1000 && drawn > 1000, "the frames were busy");
            GC.KeepAlive(new byte[64]);
            Check.That(GC.GetAllocatedBytesForCurrentThread() > after, "the counter counts");
        }
        Bw.ThreadsDestroy(threads);
    }
}
