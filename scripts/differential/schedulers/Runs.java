import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.text.ParseException;
import java.util.Date;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.quartz.CronExpression;
import org.springframework.scheduling.support.CronSequenceGenerator;

/** Answers each "zone, start, count, line" with the runs of Quartz or Spring, in Unix seconds. */
public class Runs {
  public static void main(String[] arguments) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String question; (question = input.readLine()) != null; ) {
      String[] parts = question.split("\t");
      var runs = new StringJoiner(" ");
      try {
        var next = schedule(arguments[0], parts[3], TimeZone.getTimeZone(parts[0]));
        var run = new Date(Long.parseLong(parts[1]) * 1000);
        for (int left = Integer.parseInt(parts[2]); left > 0; left--) {
          run = next.apply(run);
          if (run == null) {
            break;
          }
          runs.add(Long.toString(run.getTime() / 1000));
        }
        System.out.println(runs);
      } catch (ParseException | IllegalArgumentException refusal) {
        System.out.println();
      }
    }
  }

  static UnaryOperator<Date> schedule(String dialect, String line, TimeZone zone)
      throws ParseException {
    if (dialect.equals("spring")) {
      return new CronSequenceGenerator(line, zone)::next;
    }
    var expression = new CronExpression(line);
    expression.setTimeZone(zone);
    return expression::getNextValidTimeAfter;
  }
}
