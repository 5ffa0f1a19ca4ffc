// Answers each "zone, start, count, line" with the runs of Kubernetes' library, in Unix seconds.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron"
)

func main() {
	for input := bufio.NewScanner(os.Stdin); input.Scan(); fmt.Println() {
		parts := strings.Split(input.Text(), "\t")
		schedule, err := cron.ParseStandard("CRON_TZ=" + parts[0] + " " + parts[3])
		if err != nil {
			continue
		}
		start, _ := strconv.ParseInt(parts[1], 10, 64)
		left, _ := strconv.Atoi(parts[2])
		for run := schedule.Next(time.Unix(start, 0)); left > 0 && !run.IsZero(); left-- {
			fmt.Print(run.Unix(), " ")
			run = schedule.Next(run)
		}
	}
}
