"""The public handle on one crawl. Heavy libraries load on first use, so that `check` starts quickly."""

from __future__ import annotations

import html
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tokcensus.errors import TokcensusError

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Census:
    """The views and named queries of one crawl, as polars frames. It holds no lock on the store."""

    def __init__(self, store: str | os.PathLike[str] = "data", snapshot: str | None = None) -> None:
        from tokcensus.query.survey import Survey

        self._survey = Survey(store, snapshot)

    @property
    def snapshot_id(self) -> str:
        return self._survey.manifest.snapshot_id

    @property
    def repos(self) -> pl.DataFrame:
        return self.sql("FROM repos ORDER BY repo_id")

    @property
    def tokenizers(self) -> pl.DataFrame:
        return self.sql("FROM tokenizers ORDER BY repo_id, subfolder")

    @property
    def tokens(self) -> pl.DataFrame:
        """About a hundred rows a T5 repo; on a large crawl, filter with `sql` instead."""
        return self.sql("FROM tokens ORDER BY repo_id, subfolder, token_id, token")

    @property
    def findings(self) -> pl.DataFrame:
        return self.sql("FROM findings ORDER BY repo_id, subfolder, code")

    @property
    def queries(self) -> pl.DataFrame:
        """The name, question and grain of each named query."""
        import polars as pl

        from tokcensus.query.catalog import questions

        return pl.DataFrame(
            [{"name": q.name, "question": q.question, "grain": q.grain} for q in questions().values()]
        )

    def sql(self, sql: str, parameters: list[Any] | dict[str, Any] | None = None) -> pl.DataFrame:
        """Run SQL over the views and named queries, or one of those by name."""
        import polars as pl

        with self._survey.user_sql(sql, parameters) as relation:
            return pl.DataFrame() if relation is None else pl.DataFrame(relation)

    def query(self, name: str) -> pl.DataFrame:
        """The result of a named query."""
        return self.sql(self._survey.question(name).sql)

    def shares(self, sql: str, parameters: list[Any] | dict[str, Any] | None = None) -> pl.DataFrame:
        """Count the answers of your own SQL as a named query does: by four weights, with intervals.

        The SQL gives `repo_id` and `answer`, and `subfolder` if the answer is about one tokenizer. Its rows
        are the population, apart from training checkpoints. A null answer counts as `unknown`.
        """
        from tokcensus.query.own_shares import own_shares

        return own_shares(self._survey, sql, parameters)

    def plot(
        self,
        name: str | pl.DataFrame,
        *,
        size: float | tuple[float, float] | None = None,
        title: str | None = None,
        weights: str | Sequence[str] | None = None,
        ax: Axes | None = None,
    ) -> Figure:
        """Plot a named query as the report does, a frame from `shares` or `query`, or a two-way table.

        `size` is a width, or a width and a height, in inches. `weights` are any of `repos`, `tokenizers`,
        `owners` and `downloads`; the first gets the bars. With `ax`, the plot fills those axes.
        """
        import polars as pl

        from tokcensus.report.figures import answer, has_shares, own_answer
        from tokcensus.report.plots import choose_look, draw
        from tokcensus.report.plots.canvas import embed_whole_fonts
        from tokcensus.report.plots.two_way import draw_two_way
        from tokcensus.report.two_way_table import read_two_way_table

        embed_whole_fonts()
        if isinstance(name, str):
            found = answer(self._survey, self._survey.question(name))
        elif not isinstance(name, pl.DataFrame):
            raise TokcensusError(
                f"plot takes a query's name or a polars DataFrame, not a {type(name).__name__}"
            )
        elif has_shares(name.columns):
            found = own_answer(self._survey.manifest, name.columns, name.to_dicts())
        else:
            table = read_two_way_table(name)
            if weights is not None:
                raise TokcensusError("weights do not go with a two-way table, whose numbers are its own")
            heading = replace(own_answer(self._survey.manifest, [], []), title=table.title)
            look = choose_look(heading, size, title, None, ax)
            return draw_two_way(table, heading, look) if table.rows else draw(heading, look)
        look = choose_look(found, size, title, weights, ax)
        if found.is_drawable and (main := look.weights_of(found)[0]) != "repo":
            found = found.led_by(main)
        return draw(found, look)

    def close(self) -> None:
        self._survey.connection.close()

    def __enter__(self) -> Census:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Census {self._survey.manifest.summary}>"

    def _repr_html_(self) -> str:
        return f"<p><b>tokcensus</b> {html.escape(self._survey.manifest.summary)}</p>"
