import { useState } from "react";
import { useChange } from "../../api/changes";
import { useDeclarations, useSelf } from "../../api/lists";
import { useList } from "../../api/queries";
import type { Schedule } from "../../api/types";
import { Findings, Notice } from "../../findings/Findings";
import { useTyped } from "../../lib/useTyped";
import { Button } from "../../ui/Button";
import { CheckField, Options, SelectField, TextField } from "../../ui/Field";
import { DiscardButton, Form } from "../../ui/Form";
import { Section } from "../../ui/Page";
import { Loaded, Problem } from "../../ui/States";
import { Time } from "../../ui/Time";
import { toast } from "../../ui/Toasts";
import { cronOf, inWords, planOf, REPEATS, type Plan } from "./cron";
import { EDIT_TAKES, editDatasource, itemsOf, useEdit, type TabProps } from "./edit";
import { canTakeOver, TakeOverDialog } from "./TakeOverDialog";

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

function ScheduleForm({ datasource: { name, schedule } }: TabProps) {
  const { timezone } = useDeclarations();
  const form = useTyped({ cron: schedule?.cron, plan: planOf(schedule?.cron ?? "") });
  const { plan } = form.value;
  const cron = cronOf(plan);
  const isChanged = cron !== (form.seen.cron ?? "");
  const save = useChange(
    (wanted: string, { consent }) =>
      editDatasource(name, { schedule: form.seen.cron }, { schedule: wanted || null }, consent),
    () => {
      form.discard();
      toast("Schedule saved");
    },
    EDIT_TAKES,
  );
  const part = (key: keyof Plan) => ({
    value: plan[key],
    onChange: (value: string) => form.set({ ...form.value, plan: { ...plan, [key]: value } }),
  });
  const words = inWords(cron);
  return (
    <Form onSubmit={() => save.mutate(cron)}>
      <div className="fields">
        <SelectField label="Refresh" {...part("repeat")}>
          <Options of={Object.entries(REPEATS)} />
        </SelectField>
        {plan.repeat === "week" && (
          <SelectField label="On" {...part("weekday")}>
            <Options of={[...WEEKDAYS.entries()]} />
          </SelectField>
        )}
        {plan.repeat === "month" && (
          <TextField
            label="On day"
            type="number"
            min={1}
            max={31}
            required
            help="A month without that day is passed over."
            {...part("monthDay")}
          />
        )}
        {["day", "weekday", "week", "month"].includes(plan.repeat) && (
          <TextField label="At" type="time" required {...part("time")} />
        )}
        {plan.repeat === "custom" && (
          <TextField
            label="Cron"
            className="input mono"
            required
            placeholder="0 7 * * 1-5"
            help="Minute, hour, day of the month, month, day of the week."
            {...part("custom")}
          />
        )}
      </div>
      {words && (
        <p className="muted">
          {words} ({timezone})
        </p>
      )}
      <Problem error={save.error} />
      <div className="row">
        <Button type="submit" kind="primary" busy={save.isPending} disabled={!isChanged && schedule?.state !== "off"}>
          Save schedule
        </Button>
        {isChanged && <DiscardButton form={form} save={save} />}
      </div>
    </Form>
  );
}

/** In place of the next times, while the schedule's author may not refresh the table. */
function Stalled({ datasource }: TabProps) {
  const [isTakingOver, setTakingOver] = useState(false);
  const self = useSelf();
  return (
    <section className="stack tight" aria-label="Why it cannot fire">
      <Findings findings={datasource.problems.slice(0, 1)} />
      {canTakeOver(datasource, self.name) && (
        <div>
          <Button onClick={() => setTakingOver(true)}>Take over…</Button>
        </div>
      )}
      {isTakingOver && <TakeOverDialog datasource={datasource} onClose={() => setTakingOver(false)} />}
    </section>
  );
}

function Firings({ schedule: { cron, timezone, state, next, findings = [] } }: { schedule: Schedule }) {
  if (state === "off" || state === "waiting") return <Findings findings={findings} />;
  if (state === "paused")
    return (
      <Notice severity="warning">A rollback has paused the schedule. It goes on once someone refreshes by hand.</Notice>
    );
  const times = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeStyle: "short", timeZone: timezone });
  return (
    <section className="card tinted stack tight" aria-label="Next refreshes">
      <h2>Next refreshes</h2>
      <p className="muted">
        {inWords(cron) ?? cron} ({timezone})
      </p>
      <ol className="stack tight">
        {next.map((at) => (
          <li key={at} className="row">
            <span className="grow">{times.format(new Date(at))}</span>
            <span className="muted">
              <Time at={at} />
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Notifications({ datasource }: TabProps) {
  const channels = useList("/channels");
  const save = useEdit(datasource, "Notifications saved");
  const chosen = save.isPending ? (save.input?.notify as string[]) : itemsOf<string>(datasource, "notify");
  return (
    <Section title="Notifications">
      <p className="muted">One message when it starts to fail, is refused or overdue, loses a column, or recovers.</p>
      <Loaded query={channels}>
        {(items) =>
          items.length === 0 ? (
            <p>There is no channel yet. An administrator can add email, Slack or Teams under Administration.</p>
          ) : (
            items.map(({ name }) => (
              <CheckField
                key={name}
                label={name}
                value={chosen.includes(name)}
                onChange={(on) =>
                  save.mutate({ notify: on ? [...chosen, name] : chosen.filter((other) => other !== name) })
                }
              />
            ))
          )
        }
      </Loaded>
      <Problem error={save.error} />
    </Section>
  );
}

export function ScheduleTab({ datasource }: TabProps) {
  const { kind, schedule, can } = datasource;
  const canSchedule = kind !== "upload" && can.includes("refresh");
  return (
    <div className="beside">
      <div className="stack loose">
        <Section title="Schedule">
          {kind === "flow" && (
            <p className="muted">
              A flow is refreshed whenever one of its inputs gets a new version, with or without a schedule.
            </p>
          )}
          {kind === "upload" && <p className="muted">This table gets a new version whenever a file is uploaded.</p>}
          {canSchedule ? (
            <ScheduleForm datasource={datasource} />
          ) : (
            kind === "import" && (
              <p className="muted">This table is refreshed {schedule ? "on a schedule" : "only by hand"}.</p>
            )
          )}
        </Section>
        {can.includes("edit") && <Notifications datasource={datasource} />}
      </div>
      {schedule &&
        (datasource.health === "schedule_off" ? <Stalled datasource={datasource} /> : <Firings schedule={schedule} />)}
    </div>
  );
}
