import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import util.ToolIO;

/** Runs pcal.trans on each file that stdin names, in one JVM, and prints a verdict for each. */
public class Translate {
    public static void main(String[] none) throws Exception {
        Method run = Class.forName("pcal.trans").getDeclaredMethod("runMe", String[].class);
        run.setAccessible(true);
        BufferedReader paths = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String path; (path = paths.readLine()) != null; ) {
            ToolIO.setMode(ToolIO.TOOL);
            ToolIO.reset();
            // A run that fails leaves these set.
            reset("pcal.ParseAlgorithm", "inGetMacro", false);
            reset("pcal.AST", "indentDepth", 0);
            Object status;
            try {
                status = run.invoke(null, (Object) new String[] {"-nocfg", "-noold", path});
            } catch (ReflectiveOperationException crash) {
                status = -1;
            }
            String said = String.join(" ", ToolIO.getAllMessages()).replaceAll("\\s+", " ");
            System.out.println(status.equals(0) ? "verdict: translated" : "verdict: rejected " + said);
        }
    }

    private static void reset(String owner, String name, Object value) throws Exception {
        Field field = Class.forName(owner).getDeclaredField(name);
        field.setAccessible(true);
        field.set(null, value);
    }
}
