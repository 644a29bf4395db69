import java.io.*;
import java.lang.reflect.Method;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/**
 * Runs TLC on the module Random in one folder after another, and leaves its output there in tlc.log.
 *
 * <p>Arguments: the jar, then the strings of the specs in the order of their ranks. Each line of the
 * input is "reuse FOLDER" or "fresh FOLDER", and is answered with a line when TLC has finished.
 *
 * <p>TLC keeps state in static fields, so only a fresh class loader is sure to give its true result.
 * That takes about a second. To reuse the loader, with the names reset, is many times as quick.
 */
public class Tlc {
    public static void main(String[] args) throws Exception {
        URL[] jar = {Path.of(args[0]).toUri().toURL()};
        PrintStream answers = System.out;
        ClassLoader reused = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
        for (String text : Arrays.copyOfRange(args, 1, args.length)) {
            reused.loadClass("util.UniqueString").getMethod("of", String.class).invoke(null, text);
        }
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String request; (request = requests.readLine()) != null; answers.println("done")) {
            String[] words = request.split(" ", 2);
            boolean fresh = words[0].equals("fresh");
            Path folder = Path.of(words[1]);
            try (PrintStream log = new PrintStream(folder.resolve("tlc.log").toFile())) {
                System.setOut(log);
                System.setErr(log);
                try {
                    check(fresh ? new URLClassLoader(jar, ClassLoader.getPlatformClassLoader()) : reused, folder);
                } catch (ReflectiveOperationException failure) {
                    failure.printStackTrace();
                }
            }
        }
        Runtime.getRuntime().halt(0);
    }

    static void check(ClassLoader loader, Path folder) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(loader);
        forgetNames(loader);
        Class<?> io = loader.loadClass("util.ToolIO");
        io.getField("out").set(null, System.out);
        io.getField("err").set(null, System.out);
        io.getMethod("setUserDir", String.class).invoke(null, folder.toString());
        Class<?> type = loader.loadClass("tlc2.TLC");
        Object tlc = type.getConstructor().newInstance();
        String[] flags = {
            "-fp", "0", "-noGenerateSpecTE", "-metadir", folder.resolve("states").toString(),
            folder.resolve("Random.tla").toString()
        };
        type.getMethod("handleParameters", String[].class).invoke(tlc, (Object) flags);
        type.getMethod("process").invoke(tlc);
    }

    /** Each interned name holds the number of the variable or the definition that it last stood for. */
    static void forgetNames(ClassLoader loader) throws ReflectiveOperationException {
        Class<?> name = loader.loadClass("util.UniqueString");
        Object table = name.getField("internTbl").get(null);
        Method setNumber = name.getMethod("setLoc", int.class);
        for (Object interned : ((Map<?, ?>) table.getClass().getMethod("toMap").invoke(table)).values()) {
            setNumber.invoke(interned, -1);
        }
    }
}
