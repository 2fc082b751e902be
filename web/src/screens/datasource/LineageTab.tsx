import { FileSpreadsheet, Send, Table2, Workflow } from "lucide-react";
import { Link } from "wouter";
import { useVisibleName } from "../../api/lists";
import { useGet } from "../../api/queries";
import type { Lineage } from "../../api/types";
import { datasourcePage } from "../../lib/address";
import { capitalized } from "../../lib/format";
import { folderOf, lastPart } from "../../lib/names";
import { Empty, Loaded } from "../../ui/States";
import type { TabProps } from "./edit";

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [200, 54, 56, 16];
const ICONS = { source: FileSpreadsheet, datasource: Table2, flow: Workflow, destination: Send };

/** Each node stands one column right of the furthest that leads to it, and as nearly level with the first as it can. */
function layOut({ nodes, edges }: Lineage) {
  const places = new Map<string, { left: number; top: number }>();
  const nextTop = new Map<number, number>();
  for (const { id } of nodes) {
    const inputs = edges.filter(({ to }) => to === id).flatMap(({ from }) => places.get(from) ?? []);
    const left = Math.max(0, ...inputs.map((input) => input.left + WIDTH + GAP_X));
    const top = Math.max(nextTop.get(left) ?? 0, inputs[0]?.top ?? 0);
    places.set(id, { left, top });
    nextTop.set(left, top + HEIGHT + GAP_Y);
  }
  return { places, width: Math.max(...nextTop.keys()) + WIDTH, height: Math.max(...nextTop.values()) - GAP_Y };
}

function Graph({ lineage, current }: { lineage: Lineage; current: string }) {
  const { places, width, height } = layOut(lineage);
  const visibleName = useVisibleName();
  const curves = lineage.edges.map((edge) => {
    const [from, to] = [places.get(edge.from), places.get(edge.to)];
    if (!from || !to) return "";
    const [y, endY, bend] = [from.top + HEIGHT / 2, to.top + HEIGHT / 2, to.left - GAP_X / 2];
    return `M${from.left + WIDTH} ${y}H${to.left - GAP_X}C${bend} ${y} ${bend} ${endY} ${to.left - 2} ${endY}m-5 -4l5 4l-5 4`;
  });
  return (
    <div className="card tinted lineage" tabIndex={0} role="group" aria-label="Lineage">
      <div style={{ width, height }}>
        <svg width={width} height={height} aria-hidden>
          <path d={curves.join("")} />
        </svg>
        {lineage.nodes.map(({ id, kind, name, connection }) => {
          const Icon = ICONS[kind];
          const isTable = kind === "datasource" || kind === "flow";
          const shared = { className: "tile", title: name, style: { ...places.get(id), width: WIDTH, height: HEIGHT } };
          const content = (
            <>
              <Icon />
              <div className="grow">
                <div className="truncate">
                  <strong>{lastPart(name)}</strong>
                </div>
                <div className="truncate muted small">
                  {(isTable ? folderOf(name) : visibleName(connection)) || capitalized(kind)}
                </div>
              </div>
            </>
          );
          if (!isTable)
            return (
              <div key={id} {...shared}>
                {content}
              </div>
            );
          return (
            <Link
              key={id}
              {...shared}
              href={datasourcePage(name, { tab: "lineage" })}
              aria-current={name === current || undefined}
            >
              {content}
            </Link>
          );
        })}
      </div>
    </div>
  );
}

export function LineageTab({ datasource }: TabProps) {
  return (
    <Loaded query={useGet("/datasources/{name}/lineage", { path: datasource })}>
      {(lineage) =>
        lineage.edges.length > 0 ? (
          <Graph lineage={lineage} current={datasource.name} />
        ) : (
          <Empty icon={Workflow} title="This table stands alone">
            Flows that read it, and its destinations, appear here.
          </Empty>
        )
      }
    </Loaded>
  );
}
